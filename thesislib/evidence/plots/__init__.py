"""Figures in the book's style, with a record of what they plot."""
