"""The steps of a proof. A machine step does its work when it is made, and raises if it cannot."""

from dataclasses import dataclass
from typing import Any

from thesislib.evidence.checks.cases import failure_of
from thesislib.evidence.checks.comparisons import CheckError, links_of
from thesislib.evidence.naming import name_of, split_claim


@dataclass(frozen=True)
class Step:
    """One step. ``by`` is "machine", "hand", "cited" or "lemma"; the last rests on the label in ``uses``."""

    by: str
    why: str
    tool: str = ""
    uses: str = ""


def by_hand(why: str) -> Step:
    """A step that the reader must check, such as the frame of an induction.

    >>> by_hand("induct on $N$").by
    'hand'
    """
    return Step("hand", why)


def cited(why: str) -> Step:
    """A known result from outside the book.

    >>> cited("Hoeffding's inequality").by
    'cited'
    """
    return Step("cited", why)


def by_lemma(label: str, why: str = "") -> Step:
    """A use of another statement of the book. In the ledger the proof is no stronger than that statement.

    >>> by_lemma("shi-lem-1", "the weights sum to one").tool
    'Lemma 1'
    """
    label = split_claim(label)[0]
    return Step("lemma", why, name_of(label), label)


def by_exact(why: str, *comparisons: Any) -> Step:
    """Close comparisons between constants, made by ``at_most`` or ``equal`` on rationals or intervals.

    >>> from flint import arb
    >>> from thesislib.evidence import at_most
    >>> by_exact("$e < 3$", at_most(arb(1).exp(), 3)).by
    'machine'
    """
    links = links_of(comparisons)
    if not links or not all(link.exact for _, link in links):
        raise CheckError(f"step {why!r} must compare ints, Fractions or flint.arb intervals with at_most or equal")
    if failure := failure_of(links):
        raise CheckError(f"step {why!r} is false: {failure}")
    return Step("machine", why, "exact arithmetic")
