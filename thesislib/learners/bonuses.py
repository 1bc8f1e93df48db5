"""The bonuses that a learner takes in place of its printed one: rlberry's, or a reader's own function.

A kernel receives that function's address, so one compiled kernel serves every such function.
"""

import inspect
import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numba
from numba.core.errors import NumbaError

from thesislib.compiled import kernel

Rule = Callable[..., float]


@kernel(error_model="numpy")
def simplified_bonus(n: int, steps_left: int, c_b: float) -> float:
    """Return min(c_b / sqrt(n) + steps_left / n, steps_left): the bonus of rlberry's learners. It has no guarantee.

    >>> simplified_bonus(16, 4, 2.0)
    0.75
    """
    return min(c_b * math.sqrt(1 / n) + steps_left / n, steps_left)


def is_simplified(bonus: object) -> bool:
    """Check a baseline's ``bonus`` argument, and say whether it asks for `simplified_bonus`."""
    if bonus not in ("printed", "simplified"):
        raise ValueError(f"bonus must be 'printed' or 'simplified', not {bonus!r}")
    return bonus == "simplified"


class Own(NamedTuple):
    """A compiled rule, with the learner's settings."""

    rule: Rule
    c_b: float
    iota: float


@kernel(_nrt=False)
def own_bonus(own: Own, n: float, h: int, H: float, variance: float = 0.0) -> float:
    """Return c_b times the reader's rule."""
    bonus = own.c_b * own.rule(float(n), h, float(H), own.iota, variance)
    if not 0 <= bonus < math.inf:
        raise ValueError("your bonus or penalty raised an error, or gave a negative, infinite or undefined number")
    return bonus


def compile_own(name: str, rule: Rule | None, c_b: float, iota: float, variance: bool = False) -> Own | None:
    """Compile the argument ``name``: a function of (n, h, H, iota), and then of the ``variance`` if a learner has one.

    A plain function is compiled on each call, since machine code freezes the variables that it reads.
    """
    if rule is None:
        return None
    arguments = ["n", "h", "H", "iota", "variance"] if variance else ["n", "h", "H", "iota"]
    plain = getattr(rule, "py_func", rule)
    if not inspect.isfunction(plain) or len(inspect.signature(plain).parameters) != len(arguments):
        raise ValueError(f"{name} must be a function of ({', '.join(arguments)}), not {rule!r}")
    if rule is plain:
        rule = numba.njit(error_model="numpy", boundscheck=True)(rule)
    try:
        return Own(_by_address(rule, len(arguments)), c_b, iota)
    except NumbaError as error:
        raise ValueError(
            f"numba cannot compile {name}: it must return a number, and call only math, numpy and compiled functions"
        ) from error


@lru_cache
def _by_address(rule: Rule, count: int) -> Any:
    @numba.cfunc("float64(float64, int64, float64, float64, float64)")  # type: ignore[untyped-decorator]
    def guarded(n: float, h: int, H: float, iota: float, variance: float) -> float:
        try:
            return rule(*(n, h, H, iota, variance)[:count])
        except Exception:  # an error cannot cross this call, which would return 0
            return math.nan

    return guarded
