"""Guaranteed bounds from a log, by replay."""
