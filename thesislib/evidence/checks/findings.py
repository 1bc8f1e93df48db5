"""What the ledger needs beside checks: a statement's parts and uses, counterexamples, and errata."""

from collections.abc import Mapping, Sequence
from typing import Literal

from thesislib.evidence.checks.cases import Statement, describe, failure_of, run
from thesislib.evidence.checks.comparisons import Case, CheckError
from thesislib.evidence.checks.records import Shown, emit, subject_of
from thesislib.evidence.naming import called, name_of, split_claim

Weight = Literal["practice", "corner"]
WEIGHTS = {"practice": "matters in practice", "corner": "corner case"}
HEADLINES = {"false": "False as printed", "proviso": "Needs a proviso", "gap": "Gap in the proof", "typo": "Typo"}


def statement(
    label: str,
    *,
    parts: Mapping[str, str] | None = None,
    uses: Sequence[str] = (),
    reconstructed: bool = False,
    optional: bool = False,
) -> Shown:
    """Declare a statement's parts, and the statements that its argument uses. Every part then needs a check.

    Once Coq has proved a statement, neither is needed. An ``optional`` statement is one on which no theorem rests.

    >>> statement("shi-lem-15", parts={"rate": "the error shrinks geometrically"}, uses=["shi-lem-14"]).record["uses"]
    ['shi-lem-14']
    """
    if not (parts or uses or reconstructed or optional):
        raise ValueError(f"statement({label!r}) declares nothing; a statement without parts or uses needs no call")
    used = [split_claim(other)[0] for other in uses]
    lines = []
    if parts:
        lines += [f"{name_of(label)} is checked in these parts.", ""]
        lines += [f"- **{part}**: {meaning}" for part, meaning in parts.items()] + [""]
    if used:
        lines.append(
            f"{'Its argument' if parts else 'The argument for ' + name_of(label)} uses {', '.join(map(name_of, used))}."
        )
    if reconstructed:
        lines.append(f"The wording of {name_of(label)} is reconstructed, and the verdict is about the reconstruction.")
    if optional:
        lines.append(f"{name_of(label)} is optional: the book's route to the theorems does not use it.")
    fields = dict(declared=dict(parts or {}), uses=used, reconstructed=reconstructed)
    return emit("statement", label, "\n".join(lines), **fields, **({"optional": True} if optional else {}))


def refute(
    claim: str,
    statement: Statement,
    *,
    at: Case,
    summary: str,
    weight: Weight,
    survives: str,
    our_copy: bool = False,
    printed: str = "",
) -> Shown:
    """Record that a claim is false as printed, by a case that meets all its hypotheses and breaks its conclusion.

    ``survives`` says what becomes of the main theorem, and ``our_copy`` that the fault may lie in our copy of the text.
    The repair is a statement of its own, labelled with a final "r". Where only the repair has a box, ``printed``
    says how the source's statement differs from it.

    >>> from thesislib.evidence import at_most
    >>> found = refute("book-square", lambda x: at_most(x * x, x), at=dict(x=2),
    ...                summary="It needs x <= 1.", weight="corner", survives="Nothing uses it.")
    >>> found.record["witness"]
    'at `x=2`, 4 > 2'
    """
    witness = _witness(claim, statement, at)
    return _emit_erratum(claim, "false", summary, weight, survives, our_copy, witness, printed=printed)


def proviso(
    claim: str,
    hypothesis: str,
    summary: str,
    *,
    without: Statement | None = None,
    at: Case | None = None,
    weight: Weight = "corner",
    our_copy: bool = False,
) -> Shown:
    r"""Record that a claim needs one more hypothesis, which excludes a degenerate case or fixes a reading.

    The box must hold the words of ``hypothesis``, and ``summary`` says why they are needed. The statement ``without``
    them is shown to fail ``at`` a case.

    >>> from thesislib.evidence import at_most
    >>> found = proviso("book-inverse", r"$n \ge 2$", "One term is too few.",
    ...                 without=lambda n: at_most(1 / n, 1 / 2), at=dict(n=1))
    >>> found.record["witness"]
    'at `n=1`, 1 > 0.5'
    """
    witness = _witness(claim, without, at or {}) if without else ""
    survives = f"The conclusion, with the hypothesis in the box: {hypothesis}."
    return _emit_erratum(claim, "proviso", summary, weight, survives, our_copy, witness, hypothesis=hypothesis)


def erratum(
    claim: str,
    kind: Literal["gap", "typo"],
    summary: str,
    *,
    survives: str,
    weight: Weight = "corner",
    our_copy: bool = False,
    step: Statement | None = None,
    at: Case | None = None,
) -> Shown:
    """Record a gap in a proof, or a typo. A false ``step`` is shown to fail ``at`` a case.

    >>> erratum("shi-eq-7-35", "typo", "The discount is missing.", survives="Theorem 16 stands.").record["fault"]
    'typo'
    """
    if kind not in ("gap", "typo"):
        raise ValueError(
            f"kind is 'gap' or 'typo', not {kind!r}; a false statement needs refute and its counterexample"
        )
    witness = _witness(claim, step, at or {}) if step else ""
    return _emit_erratum(claim, kind, summary, weight, survives, our_copy, witness)


def _witness(claim: str, statement: Statement, at: Case) -> str:
    links = run(statement, at)
    if not links:
        raise CheckError(f"{called(claim)}: the counterexample does not meet the hypotheses")
    if not (failure := failure_of(links)):
        raise CheckError(f"{called(claim)}: the statement holds at the supposed counterexample")
    return f"at {describe(at)}, {failure}" if describe(at) else failure


def _emit_erratum(
    claim: str, fault: str, summary: str, weight: str, survives: str, our_copy: bool, witness: str, **more: str
) -> Shown:
    if weight not in WEIGHTS:
        raise ValueError(f"weight is 'practice' or 'corner', not {weight!r}")
    heading = [f"**{HEADLINES[fault]}**", subject_of(claim)]
    if fault == "false" or weight == "practice":  # a slip in a proof is not a "case"
        heading.append(WEIGHTS[weight])
    more = {name: text for name, text in more.items() if text}
    printed = [f"*As printed:* {more['printed']}", ""] if "printed" in more else []
    computed = [f"- *Computed:* {witness}."] if witness else []
    lines = [" · ".join(heading), "", *printed, summary, "", *computed, f"- *What survives:* {survives}"]
    if our_copy:
        lines.append("- The fault may come from our copy of the text.")
    fields = dict(fault=fault, summary=summary, weight=weight, survives=survives, our_copy=our_copy, witness=witness)
    return emit("erratum", claim, "\n".join(lines), **fields, **more)
