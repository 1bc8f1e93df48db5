"""Climbing from the closest case towards one that breaks a statement.

Changing a case itself could leave its domain, which only the function that draws it knows. So the climb changes the
random words from which that function draws, and every case that it reaches is one that chance could have given.
"""

import math
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from thesislib.evidence.checks.comparisons import Case, CheckError, Comparison, Links

Draw = Callable[[np.random.Generator], Case]
Aim = Callable[[Callable[[Case], Links]], Case | None]
Words = NDArray[np.float64]  # each is a share of 2**32

WORDS = 624  # a Mersenne twister's state, which it gives out in order before it stirs it
EDGE = 1e-3  # how near to 0 or 1 a word is pushed: about as near as a thousand plain draws come
ROUNDING = 1e-9  # a climb can find rounding errors, so a violation must be larger, relative to the sides or to 1/1000


def aim(links_at: Callable[[Case], Links], *, draw: Draw, steps: int, seed: int) -> Case | None:
    """Return a case at which a link fails, if one is among ``steps`` tries. The first tenth are plain draws."""
    rng, twister = np.random.default_rng([seed, WORDS]), np.random.MT19937(0)
    closest: dict[str, tuple[tuple[float, float], Words, int]] = {}  # by link: how close, the words, how many are read
    for step in range(steps):
        if step <= steps // 10:
            words = rng.random(WORDS)
        elif closest:
            words = _moved(*list(closest.values())[step % len(closest)][1:], rng)
        else:
            break  # only a bound says how close it came
        twister.state = {"bit_generator": "MT19937", "state": {"key": _state_that_gives(words), "pos": 0}}
        try:
            with warnings.catch_warnings(action="ignore"):
                case = draw(np.random.Generator(twister))
                read = twister.state["state"]["pos"]
                links = links_at(case)
        except (ArithmeticError, ValueError, CheckError):  # a case that cannot be computed refutes nothing
            continue
        if any(link.relation == "rarely" for _, link in links):
            return None  # the worst of many samples would fail by bad luck
        if any(_fails_clearly(link) for _, link in links):
            return case
        for name, link in links:
            nearness, is_bound = (link.ratio, -link.margin), link.relation == "at_most" and not link.trivial
            if is_bound and link.holds and (name not in closest or nearness >= closest[name][0]):
                closest[name] = nearness, words, max(read, 1)
    return None


def _fails_clearly(link: Comparison) -> bool:
    if link.holds:
        return False
    if link.exact or link.relation == "truth" or math.isinf(link.margin):
        return True
    return bool(-link.margin > link.tol + ROUNDING * max(abs(link.left), abs(link.right), 1e-3))


def _moved(words: Words, read: int, rng: np.random.Generator) -> Words:
    """Nudge some of the words that were read, by a step of any scale. A long one often ends at an edge."""
    chosen = rng.integers(read, size=rng.geometric(min(0.5, 4 / read)))
    moved = words.copy()
    moved[chosen] = np.clip(words[chosen] + rng.normal(size=len(chosen)) * 10 ** rng.uniform(-1.3, 0.5), EDGE, 1 - EDGE)
    return moved


def _state_that_gives(words: Words) -> NDArray[Any]:
    """Undo the four shifts by which the twister tempers each word of its state."""
    state: NDArray[Any] = (words * 2**32).astype(np.uint32)
    state ^= state >> 18
    state ^= (state << 15) & 0xEFC60000
    tempered = state
    for _ in range(4):
        state = tempered ^ ((state << 7) & 0x9D2C5680)
    state ^= (state >> 11) ^ (state >> 22)
    return state
