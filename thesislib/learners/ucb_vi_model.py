"""UCB-VI's empirical model, which keeps each pair's sums over its next states up to date.

Planning afresh after every episode would read every count. Here a new transition adds one term to its pair's sums,
and a step is added up afresh only when something at the next step has moved.
"""

from typing import NamedTuple

import numpy as np

from thesislib.compiled import kernel
from thesislib.learners.q_run import Records, check_memory
from thesislib.learners.q_updates import blend, update_moments
from thesislib.models.arguments import Floats

# `share` is 1/n, `variance` and `error` are taken over the next states seen, and `latest` is the pair's newest entry
# of `seen`.
MODEL_FIELDS = [(name, np.float64) for name in ("share", "variance", "error")] + [("latest", np.int64)]
# Each step lists its distinct transitions from entry 1 on, so adding up is one flat loop that skips the unseen ones.
# `earlier` links the entries of one pair, and entry 0 holds the length of the list in that field.
SEEN = np.dtype([("pair", np.uint32), ("state", np.uint32), ("count", np.uint32), ("earlier", np.uint32)])


class Model(NamedTuple):
    """The learner's ``pairs`` as (H, S A), the transitions ``seen``, and the ``totals`` of each pair's next values."""

    pairs: Records
    seen: Records
    totals: Floats


def empty_model(pairs: Records, K: int) -> Model:
    """Make room for the transitions of K episodes."""
    H, S, A = pairs.shape
    if K >= 2**32:
        raise ValueError(f"episodes must be below 2**32, the limit of UCB-VI's counts, not {K}")
    entries = 1 + min(S * A * S, K)
    check_memory("UCB-VI's counts", 2 * H * entries)
    return Model(pairs.reshape(H, -1), np.zeros((H, entries), SEEN), np.zeros((H, S * A)))


@kernel(inline="always")
def observe(model: Model, states: Records, h: int, index: int, s_next: int) -> None:
    """Count a transition at step h from the pair s A + a, and add it to that pair's sums."""
    pair, seen, there = model.pairs[h, index], model.seen[h], states[h + 1, s_next]
    i = pair["latest"]
    while i and seen[i]["state"] != s_next:
        i = seen[i]["earlier"]
    if not i:
        i = seen[0]["earlier"] = seen[0]["earlier"] + 1
        seen[i]["pair"], seen[i]["state"], seen[i]["earlier"] = index, s_next, pair["latest"]
        pair["latest"] = i
    seen[i]["count"] += 1
    mean = model.totals[h, index] * pair["share"]
    model.totals[h, index] += there["value"]
    pair["visits"] += 1
    pair["share"] = 1 / pair["visits"]
    _, pair["variance"] = update_moments(mean, pair["variance"], there["value"], pair["share"])
    pair["error"] = blend(pair["error"], there["value_error"], pair["share"])


@kernel(inline="always")
def add_up_afresh(model: Model, states: Records, h: int, means_only: bool) -> None:
    """Recompute what the pairs of step h know of the next step's states."""
    pairs, totals, after = model.pairs[h], model.totals[h], states[h + 1]
    entries = model.seen[h, 1 : model.seen[h, 0]["earlier"] + 1]
    for i in range(len(totals)):
        totals[i] = 0.0
    for i in range(len(entries)):
        totals[entries[i]["pair"]] += entries[i]["count"] * after[entries[i]["state"]]["value"]
    if not means_only:
        for pair in pairs:
            pair["variance"] = pair["error"] = 0.0
        for entry in entries:
            pair, there = pairs[entry["pair"]], after[entry["state"]]
            deviation = there["value"] - totals[entry["pair"]] * pair["share"]
            pair["variance"] += entry["count"] * pair["share"] * deviation**2
            pair["error"] += entry["count"] * pair["share"] * there["value_error"]
