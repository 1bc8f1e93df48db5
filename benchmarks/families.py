"""Models of the kinds that people solve: queues, inventories, maintenance, search and saving."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse, stats

import thesislib as tl
from thesislib.logs.tasks import icu_sepsis


def _model(outcomes: Iterable[tuple[Any, Any]], r: Any, allowed: Any = None, **timing: Any) -> tl.MDP:
    """Each outcome is a next state and a probability, which broadcast to the shape ``(S, A)`` of ``r``."""
    parts = [[np.broadcast_to(x, r.shape).ravel() for x in outcome] for outcome in outcomes]
    states, probs = np.concatenate(parts, axis=1)
    pairs = np.tile(np.arange(r.size), len(parts))
    used = (probs > 0) & (True if allowed is None else allowed.ravel()[pairs])
    P = sparse.csr_array((probs[used], (pairs[used], states[used].astype(int))), (r.size, len(r)))
    return tl.MDP(P, r, allowed=allowed, **timing)


def queue(S: int, **timing: Any) -> tl.MDP:
    """Admit an arrival or not, and serve at one of three speeds."""
    n, admit, speed = np.arange(S)[:, None], np.repeat([0, 1], 3), np.tile([0.2, 0.35, 0.5], 2)
    up, down = 0.4 * admit * (n < S - 1), speed * (n > 0)
    return _model([(n + 1, up), (n - 1, down), (n, 1 - up - down)], 20 * up - 0.01 * n - 12 * speed**2, **timing)


def tandem(size: int, **timing: Any) -> tl.MDP:
    """Two queues in series, each with a slow and a fast server."""
    s = np.arange(size * size)[:, None]
    (i, j), first, second = np.divmod(s, size), np.repeat([0.2, 0.35], 2), np.tile([0.2, 0.35], 2)
    arrive, move, leave = 0.28 * (i < size - 1), first * (i > 0) * (j < size - 1), second * (j > 0)
    outcomes = [(s + size, arrive), (s - size + 1, move), (s - 1, leave), (s, 1 - arrive - move - leave)]
    return _model(outcomes, -0.01 * (i + 1.5 * j) - first - second, **timing)


def engine(S: int, **timing: Any) -> tl.MDP:
    """Rust's bus engine: keep it as the mileage grows, or replace it."""
    mileage = np.arange(S)[:, None] * [1, 0]
    outcomes = [(np.minimum(mileage + k, S - 1), p) for k, p in enumerate([0.35, 0.6, 0.05])]
    return _model(outcomes, -0.3 * mileage / S - [0, 10], **timing)


def inventory(S: int, **timing: Any) -> tl.MDP:
    """Order at a fixed and a unit cost, up to the capacity. Demand is binomial, and is lost if unmet."""
    stock, order, most = np.arange(S)[:, None], np.arange(S), 10 + S // 20
    level, demand = stock + order, stats.binom.pmf(np.arange(most + 1), most, 0.4)
    sales = sum(p * np.minimum(level, d) for d, p in enumerate(demand))
    outcomes = [(np.maximum(level - d, 0), p) for d, p in enumerate(demand)]
    return _model(outcomes, 3 * sales - order - 5 * (order > 0) - 0.02 * level, level < S, **timing)


def job_search(wages: int, **timing: Any) -> tl.MDP:
    """McCall's worker takes an offer or waits for the next, and may lose the job."""
    s = np.arange(2 * wages)[:, None]
    works, offers = (s >= wages) | np.array([False, True]), stats.betabinom.pmf(np.arange(wages), wages - 1, 3, 2)
    outcomes = [(w, np.where(works, 0.05, 1) * p) for w, p in enumerate(offers / offers.sum())]
    pay = np.where(works, 10 + 50 * (s % wages) / wages, 25)
    return _model([*outcomes, (wages + s % wages, 0.95 * works)], np.log(pay), **timing)


def savings(levels: int, **timing: Any) -> tl.MDP:
    """Choose next period's assets, under an income that follows a chain of five levels."""
    asset, shock = np.divmod(np.arange(5 * levels)[:, None], 5)
    grid, chain = np.linspace(0, 20, levels), 0.2 ** np.abs(np.subtract.outer(range(5), range(5)))
    consumption = 1.03 * grid[asset] + 0.5 + 0.25 * shock - grid
    outcomes = [(5 * np.arange(levels) + z, chain[shock, z] / chain.sum(axis=1)[shock]) for z in range(5)]
    return _model(outcomes, np.log(np.maximum(consumption, 1e-9)), consumption > 0, **timing)


def drift(S: int, **timing: Any) -> tl.MDP:
    """Steer a point with Gaussian noise towards the middle of a line. The kernel is dense."""
    x, push = np.linspace(-1, 1, S), np.linspace(-0.05, 0.05, 5)
    P = np.exp(-(((x[:, None, None] + push[:, None] - x) / 0.1) ** 2))
    return tl.MDP(P / P.sum(axis=-1, keepdims=True), -(x[:, None] ** 2) - 20 * push**2, **timing)


def harvest(S: int, **timing: Any) -> tl.MDP:
    """Take one of ten shares of a stock, which then grows logistically, with noise."""
    stock, share = np.linspace(0, 1, S)[:, None], np.linspace(0, 0.45, 10)
    left = stock * (1 - share)
    grown = [(left + 0.3 * luck * left * (1 - left) + 0.002) * (S - 1) for luck in (0.2, 0.6, 1, 1.4, 1.8)]
    return _model([(np.minimum(np.rint(x), S - 1), 0.2) for x in grown], np.sqrt(stock * share), **timing)


def machines(count: int, **timing: Any) -> tl.MDP:
    """One crew repairs one of several machines, each with five degrees of wear. One machine is hit at each step."""
    s, place = np.arange(5**count)[:, None], 5 ** np.arange(count)
    wear = s // place % 5
    after = np.hstack([s, s - wear * place])
    outcomes = [(after + k * (after // k % 5 < 4), 0.5 / count) for k in place]
    cost = (wear**2).sum(axis=1, keepdims=True) / 10 + 3 * (np.arange(count + 1) > 0)
    return _model([*outcomes, (after, 0.5)], -cost, **timing)


def sepsis(_: int, **timing: Any) -> tl.MDP:
    """ICU-Sepsis, estimated from hospital records by Choudhary, Gupta and Thomas."""
    mdp = icu_sepsis().model.mdp(**timing)
    return tl.MDP(mdp.P, mdp.r, **timing)
