"""A certificate in words."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from typing import TYPE_CHECKING

from thesislib.logs.policy import in_words
from thesislib.reports.layout import Report

if TYPE_CHECKING:
    from thesislib.certificates.certificate import Certificate


def rounded(bound: float, direction: str) -> Decimal:
    """Round a bound to four digits, in the direction that keeps it true.

    >>> print(rounded(0.54209, ROUND_FLOOR), rounded(-24.3001, ROUND_FLOOR), rounded(0.12341, ROUND_CEILING))
    0.5420 -24.31 0.1235
    """
    return Decimal(format(Context(prec=4, rounding=direction).create_decimal(repr(bound)), "f"))


def certificate_report(result: "Certificate") -> Report:
    """Lay out the verdict, the bounds, the policy, what to log next and the assumptions."""
    report = Report()
    add_verdict(report, result)
    add_grounds(report, result)
    return report


def confidence(delta: float) -> str:
    """Write 1 - delta as a percentage, with no rounding."""
    return f"{(100 - 100 * Decimal(repr(delta))).normalize():f}%"


def setting(gamma: float, horizon: int | None) -> str:
    """Say what counts as a return."""
    return f"gamma {gamma:g}" + ("" if horizon is None else f", horizon {horizon}")


def add_headline(report: Report, gain: float) -> None:
    """Say whether a guaranteed gain is an improvement."""
    if gain > 0:
        least = rounded(gain, ROUND_FLOOR)
        report.paragraph(f"Certified improvement of at least {least} over the average logged behaviour.", strong=True)
    else:
        report.paragraph("No certified improvement over the logged behaviour.", strong=True)
        report.paragraph("The policy may well be better, but this log gives no guarantee of it.")


def add_verdict(report: Report, result: "Certificate") -> None:
    """Add the verdict, the bounds and any warnings."""
    add_headline(report, result.lower - result.behaviour_upper)
    report.bullets(
        f"With probability at least {confidence(result.delta)}, the expected return "
        f"({setting(result.gamma, result.horizon)})",
        [
            f"of the policy below is at least {rounded(result.lower, ROUND_FLOOR)}",
            f"of the logged behaviour is at most {rounded(result.behaviour_upper, ROUND_CEILING)}",
        ],
    )
    report.bullets("Warnings", result.warnings)


def add_grounds(report: Report, result: "Certificate") -> None:
    """Add the policy, what to log next, how it was found and the assumptions."""
    rows = ([state, in_words(choice), result.visits[state]] for state, choice in result.policy.items())
    report.table("Policy", ["state", "action", "visits"], rows, len(result.policy), fold=True)
    if result.needs_data:
        shortages = [list(pair.values()) for pair in result.needs_data]
        report.table("Pairs that most need more data", ["state", "action", "visits", "stuck replays"], shortages)
    else:
        report.paragraph("No pair ran out of data. Only more episodes, or a narrower range, would tighten the bound.")

    winner = result.candidates[0]
    facts = [
        f"The log has {result.episodes:,} episodes and {result.rows:,} rows.",
        f"The best of {len(result.candidates)} trials is '{winner['name']}', with {winner['trained_on']:,} episodes "
        f"set aside for training. Its bound rests on {result.walkers:,} replayed ones.",
        f"A state with no planned action takes its first allowed one or, with no such list, '{result.fallback}'."
        + (f" The policy has {len(result.unplanned):,} of these." if result.unplanned else ""),
    ]
    if result.seed is not None:
        facts.append(f"The draws were made with seed {result.seed}. Pass it to repeat this run.")
    if result.forbidden_rows:
        facts.append(
            f"{result.forbidden_rows:,} rows take an action that is not allowed. They count for the behaviour."
        )
    report.bullets("How it was found", facts)
    report.bullets("Assumptions, which the log cannot confirm", result.assumptions)
