"""What ``thesislib solve`` does."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from thesislib.logs.policy import read_policy
from thesislib.models.balls import KL, TV, ChiSquare, DivergenceBall
from thesislib.planning.solver import evaluate, solve
from thesislib.reports.layout import Report, setting
from thesislib.tables.header import Columns
from thesislib.tables.labels import lookalikes
from thesislib.tables.model_table import ModelTable, read_model, read_numbers
from thesislib.tables.writing import write_rows

BALLS: dict[str, Callable[[Any], DivergenceBall]] = {
    "tv": TV,
    "tv-listed": partial(TV, on_support=True),
    "chi2": ChiSquare,
    "kl": KL,
}
MAX_PLAN = 10_000_000  # steps times states


def solve_table(
    arguments: Namespace, columns: Columns, allowed: dict[str, list[str]] | None, stage: Callable[[str], None]
) -> str | dict[str, Any]:
    """Solve a model, or value the candidate in it. Return the report, or the fields for ``--json``."""
    model = read_model(arguments.table, columns, encoding=arguments.encoding)
    ball = _ball(model, arguments.encoding, *arguments.ball) if arguments.ball else None
    final = arguments.final and read_numbers(arguments.final, "value", False, arguments.encoding)
    mdp = model.mdp(arguments.gamma, arguments.horizon, allowed, final)
    if (mdp.horizon or 1) * mdp.n_states > MAX_PLAN:
        raise ValueError(f"{mdp.horizon:,} steps of {mdp.n_states:,} states are more than the limit of {MAX_PLAN:,}")
    stage(f"solving {mdp.n_states:,} states and {mdp.n_actions:,} actions")

    worst = f" in the worst case over a {arguments.ball[0]} ball of radius {arguments.ball[1]}" if ball else ""
    values, terms = "expected costs" if mdp.costs else "values", f"{worst} ({setting(mdp.gamma, mdp.horizon)})"
    fields: dict[str, Any] = {}
    if arguments.candidate:
        given = read_policy(arguments.candidate[0], encoding=arguments.encoding)
        with model.errors_in_labels():
            value = evaluate(mdp, model.chances(given, mdp), ball, arguments.tol)
        cells = {"value": value}
        title, summary = "Values", f"The {values} of the policy {arguments.candidate[0]}{terms}."
    else:
        with model.errors_in_labels():
            best = solve(mdp, ball, arguments.tol)
        cells = {"action": np.array(model.actions, dtype=object)[best.policy], "value": best.value}
        fields = dict(error_bound=best.error_bound, method=best.method)
        title = "Policy"
        summary = f"The optimal policy and its {values}{terms}, with error at most {best.error_bound:.1g}."

    by_step, states = mdp.horizon is not None, np.array(model.states, dtype=object)
    acts = np.broadcast_to(model.acts, (mdp.horizon or 1, len(states)))
    header = ["step", "state", *cells] if by_step else ["state", *cells]
    warnings = lookalikes("state", model.states) + lookalikes("action", model.actions)
    if model.rescaled:
        warnings.append(f"Pairs whose probabilities missed 1 through rounding, and were rescaled: {model.rescaled:,}.")

    def at(step: int, *names: str) -> Iterator[tuple[Any, ...]]:
        shown = acts[step] if step < len(acts) else acts.any(axis=0)  # the final values follow the last step
        columns = (np.atleast_2d(cells[name])[step, : len(states)][shown].tolist() for name in names)
        return zip(states[shown], *columns)

    def rows() -> Iterator[tuple[Any, ...]]:
        return ((step, *row) if by_step else row for step in range(len(acts)) for row in at(step, *cells))

    if arguments.policy:
        stage(f"writing {arguments.policy}")
        write_rows(arguments.policy, header, rows(), arguments.force)
    if arguments.json:
        tables = {}
        for name in cells:
            steps = [dict(at(step, name)) for step in range(len(np.atleast_2d(cells[name])))]
            tables["policy" if name == "action" else name] = steps if by_step else steps[0]
        sigma = ball and (arguments.ball[1] if np.ndim(ball.sigma) else ball.sigma)
        named = ball and dict(kind=arguments.ball[0].lower(), sigma=sigma)
        fields |= dict(gamma=mdp.gamma, horizon=mdp.horizon, costs=mdp.costs, ball=named, warnings=warnings)
        return tables | fields
    report = Report()
    report.paragraph(summary)
    report.bullets("Warnings", warnings)
    report.table(title, header, rows(), int(acts.sum()))
    return report.text()


def _ball(model: ModelTable, encoding: str, kind: str, radius: str) -> DivergenceBall:
    if kind.lower() not in BALLS:
        raise ValueError(f"--ball takes a kind ({', '.join(BALLS)}) and then a radius, not {kind!r}")
    make = BALLS[kind.lower()]
    if Path(radius).expanduser().is_file():
        return make(model.radii(read_numbers(radius, "radius", True, encoding)))
    try:
        return make(float(radius))
    except ValueError as error:
        raise ValueError(
            f"--ball {kind} {radius}: the radius is neither a file nor a valid number ({error})"
        ) from error
