"""The record of a check that passed, and the words in which a reader sees it."""

from dataclasses import dataclass

from thesislib.evidence.checks.comparisons import CheckError
from thesislib.evidence.naming import called, name_of, split_claim
from thesislib.evidence.output import MIME, Record, digits, publish

LEVELS = ("proved", "argued", "certified", "tested", "measured")  # strongest first
HEADLINES = {
    "proved": "Proved",
    "argued": "Argued",
    "certified": "Certified",
    "tested": "No violation found",
    "measured": "Rate agrees",
}
REST_IS_PROSE = "- A machine closed the steps that name one, each on its own. The rest of the argument is prose."
STEP_KINDS = {"machine": "By {tool}", "hand": "By hand", "cited": "Cited", "lemma": "By {tool}"}


@dataclass(frozen=True)
class Shown:
    """A record that is already among the cell's outputs, so that no check runs without leaving one."""

    record: Record

    @property
    def level(self) -> str | None:
        """The level that the check earned."""
        return self.record.get("level")

    def _ipython_display_(self) -> None:
        """Keep a check on a cell's last line from appearing twice."""


def emit(kind: str, claim: str, markdown: str, **fields: object) -> Shown:
    """Publish a record about a claim beside its readable form."""
    label, parts = split_claim(claim)
    record = {"kind": kind, "claim": label, "parts": parts, **fields}
    publish({MIME: record, "text/markdown": markdown})
    return Shown(record)


def subject_of(claim: str) -> str:
    """Name a claim with its parts, as in "Lemma 1, part a"."""
    label, parts = split_claim(claim)
    return name_of(label) + (f", part{'s' * (len(parts) > 1)} {', '.join(parts)}" if parts else "")


def emit_check(claim: str, level: str, scope: str, findings: Record) -> Shown:
    """Publish a check. ``findings`` has ``mutants``, and may have ``steps``, ``notes`` and the fields of a survey."""
    if not findings["mutants"]:  # it has not shown that it can fail
        raise CheckError(f"{called(claim)}: a check needs at least one mutant")
    lines = [f"**{HEADLINES[level]}** · {subject_of(claim)}" + (f" · {scope}" if scope else ""), ""]
    for index, step in enumerate(findings.get("steps", []), 1):
        kind = STEP_KINDS[step["by"]].format(**step)
        lines.append(f"{index}. *{kind}*: {step['why']}" if step["why"] else f"{index}. *{kind}*")
    if "steps" in findings:
        lines.append("")
    if level == "argued":
        lines.append(REST_IS_PROSE)
    lines += [f"- {note}" for note in findings.get("notes", [])]
    if "cases" in findings:
        lines += _survey_lines(findings)
    lines += [
        f"- *Mutant rejected:* {mutant['why'].rstrip('.')}. It {mutant['witness']}." for mutant in findings["mutants"]
    ]
    return emit("check", claim, "\n".join(lines), level=level, scope=scope, **findings)


def _survey_lines(findings: Record) -> list[str]:
    cases, met, links = findings["cases"], findings["met"], findings["closeness"]
    counted = f"{digits(cases)} case{'s' * (cases > 1)}"
    counted += f", of which {digits(met)} meet the hypotheses" if met < cases else ", within the hypotheses"
    opening = f"- *{'Run whole on' if 'steps' in findings else 'Run on'}* {counted}"
    if len(links) == 1 and not links[0]["link"]:
        return [f"{opening}: {links[0]['summary']}."]
    return [f"{opening}:"] + [f"  - {link['link'] or 'the rest'}: {link['summary']}" for link in links]
