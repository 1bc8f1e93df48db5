"""Instruments that the book's pages share. The library itself needs none of them."""
