"""Rows of probabilities that miss 1 only because they were rounded."""

import numpy as np

from thesislib.models.arguments import Flags, Floats, Ints, float32_slack

LARGEST_MISS = 0.02
"""A row that misses 1 by more than this is a mistake, however long it is."""


def is_rounding(probs: Floats, row: Ints, sums: Floats) -> Flags:
    """Tell for each row whether float32, or the digits that its entries show, explain how far its sum is from 1.

    ``row`` names each entry's row. The entries count as printed to as many decimals, or significant digits, as the
    longest of them needs, and to at least two.

    >>> probs = np.array([0.333, 0.333, 0.333, 0.5, 0.499])
    >>> is_rounding(probs, np.array([0, 0, 0, 1, 1]), np.array([0.999, 0.999]))
    array([ True, False])
    """

    def per_row(terms: Floats) -> Floats:
        return np.asarray(np.bincount(row, terms, len(sums)), dtype=np.float64)

    zeros = per_row(1.0 * (probs == 0))
    probs, row = probs[shown := (probs > 1e-300) & (probs < 2)], row[shown]
    ones, magnitudes = np.ones(len(probs)), 10 ** (np.floor(np.log10(probs)) + 1)
    decimals, significant = (_digits(numbers, row, len(sums)) for numbers in (probs, probs / magnitudes))
    lost = zeros * (sums < 1) * (decimals > 2)  # such a 0 may stand for a small chance
    slacks = [
        float32_slack(per_row(ones)),
        (per_row(ones) + lost) / 2 * 10.0**-decimals,
        per_row(magnitudes) / 2 * 10.0**-significant,
    ]
    return np.asarray(np.abs(sums - 1) < np.minimum(np.max(slacks, axis=0), LARGEST_MISS) * (1 - 1e-6))


def _digits(numbers: Floats, row: Ints, n_rows: int) -> Ints:
    """Return the decimals, from 2 to 9, that each row's numbers need."""
    digits = np.full(n_rows, 2)
    for count in range(2, 9):
        scaled = numbers * 10**count
        digits[row[np.abs(scaled - np.rint(scaled)) > 1e-13 * scaled]] = count + 1
    return digits
