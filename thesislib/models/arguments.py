"""Checks of users' arguments. Each returns a clean value, or raises a ``ValueError`` that names the place at fault."""

import math
from collections.abc import Sequence
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Seed = int | np.random.Generator
Shape = Sequence[int | None]

SUM_TOLERANCE = 1e-9
"""How far from 1 the entries of a distribution may sum."""


def check_int(name: str, value: Any, minimum: int = 1) -> int:
    """Return a whole number of at least ``minimum``. A float such as ``1e5`` counts as whole."""
    whole = isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value) and value % 1 == 0
    if not whole or not minimum <= value < 2**63:
        raise ValueError(f"{name} must be a whole number from {minimum} to 2**63 - 1, not {value!r}")
    return int(value)


def check_number(name: str, value: Any, low: float = -math.inf, high: float = math.inf, ends: str = "[]") -> float:
    """Return a finite number between ``low`` and ``high``. ``ends`` is ``"[]"``, ``"[)"``, ``"(]"`` or ``"()"``."""
    number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    above = number >= low if ends[0] == "[" else number > low
    below = number <= high if ends[1] == "]" else number < high
    if not (above and below and math.isfinite(number)):
        left, right = ends[0] if low > -math.inf else "(", ends[1] if high < math.inf else ")"
        raise ValueError(f"{name} must be a number in {left}{low:g}, {high:g}{right}, not {value!r}")
    return number


def check_seed(seed: Seed) -> np.random.Generator:
    """Return the generator that ``seed`` stands for."""
    if isinstance(seed, np.random.Generator):
        return seed
    if isinstance(seed, bool) or not isinstance(seed, int | np.integer) or seed < 0:
        raise ValueError(f"seed must be a non-negative int or a numpy Generator, not {seed!r}")
    return np.random.default_rng(seed)


def check_array(name: str, values: ArrayLike, shape: Shape | None = None) -> NDArray[Any]:
    """Return a rectangular array of real numbers, of the type given. ``None`` in ``shape`` matches any length."""
    if hasattr(values, "filled") and np.ma.is_masked(values):  # only such an array pays for importing np.ma
        raise ValueError(f"{name} has masked entries; fill them in, and bar pairs that do not exist with allowed=")
    try:
        array = np.asarray(values)
        if array.dtype == object:  # fractions, for example
            array = array.astype(np.float64)
    except (TypeError, ValueError) as error:
        array_like = isinstance(values, list | tuple) or hasattr(values, "__array__")
        cause = f": {error}" if array_like else f", not {type(values).__name__}"
        raise ValueError(f"{name} must be a rectangular array of numbers{cause}") from None
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers, not {array.dtype}")
    if shape is not None and (
        array.ndim != len(shape) or any(want not in (None, have) for want, have in zip(shape, array.shape))
    ):
        wanted = str(tuple(shape)).replace("None", "any")
        raise ValueError(f"{name} must have shape {wanted}, not {array.shape}")
    return array


def require(name: str, values: NDArray[Any], valid: Flags, rule: str) -> None:
    """Raise at the first entry of ``values`` that is not ``valid``. ``rule`` completes "it must be ..."."""
    if not valid.all():
        index = np.unravel_index(np.argmin(valid), valid.shape)
        entry = f"{name}[{', '.join(map(str, index))}]" if index else name
        raise ValueError(f"{entry} is {values[index]}, but it must be {rule}")


def check_floats(
    name: str, values: ArrayLike, shape: Shape | None = None, low: float = -math.inf, high: float = math.inf
) -> Floats:
    """Return a contiguous array of finite floats in ``[low, high]``. It may share memory with ``values``."""
    array = np.asarray(check_array(name, values, shape), dtype=np.float64, order="C")
    require(name, array, np.isfinite(array), "finite")
    if low > -math.inf or high < math.inf:
        require(name, array, (low <= array) & (array <= high), f"in [{low:g}, {high:g}]")
    return array


def check_indices(name: str, values: ArrayLike, size: int, shape: Shape | None = None) -> Ints:
    """Return a contiguous array of whole numbers from 0 to ``size - 1``. It may share memory with ``values``."""
    array = check_array(name, values, shape)
    if array.dtype.kind == "f":
        require(name, array, array == np.floor(array), "a whole number")
    if array.size and not 0 <= array.min().item() <= array.max().item() < size:
        require(name, array, (array >= 0) & (array <= size - 1), f"from 0 to {size - 1}")
    return np.asarray(array, dtype=np.int64, order="C")


def check_distributions(name: str, values: ArrayLike, shape: Shape | None = None) -> Floats:
    """Return an array whose last axis holds probability distributions. What float32 has rounded is rescaled."""
    array = check_floats(name, values, shape, low=0)
    sums = np.asarray(array.sum(axis=-1))
    misses = np.asarray(np.abs(sums - 1))
    if (misses <= SUM_TOLERANCE).all():
        return array
    require(f"the sum of {name}", sums, misses <= float32_slack(array.shape[-1]), "1")
    return np.asarray(array / sums[..., None])


def float32_slack(terms: int | Floats) -> Any:
    """Return how far from 1 this many probabilities may sum, if they were computed in float32."""
    return np.finfo(np.float32).eps * (1 + np.sqrt(terms))


def action_mask(allowed: ArrayLike | None, shape: tuple[int, ...]) -> Flags:
    """Return ``allowed`` as ``(S, A)`` booleans that leave every state an action. None allows every pair."""
    if allowed is None:
        return np.ones(shape, dtype=bool)
    mask = check_indices("allowed", allowed, 2, shape).astype(bool)
    if not (acts := mask.any(axis=-1)).all():
        *step, state = np.unravel_index(acts.argmin(), acts.shape)
        raise ValueError(f"allowed leaves state {state} with no action" + "".join(f" at step {h}" for h in step))
    return mask


def frozen(array: NDArray[Any], copy: bool = True) -> NDArray[Any]:
    """Return a read-only array, so that what was checked stays true."""
    result = array.copy() if copy else array.view()
    result.setflags(write=False)
    return result


class Sealed:
    """An object that cannot change once it is ``_checked``, as compiled code trusts it. Nor can a copy or a pickle."""

    _checked = False

    def __setattr__(self, name: str, value: Any) -> None:
        if self._checked:
            raise AttributeError(f"{name} cannot be changed; make a new {type(self).__name__} object")
        self.__dict__[name] = value

    def __getstate__(self) -> dict[str, Any]:
        cached = {name for name in vars(self) if isinstance(getattr(type(self), name, None), cached_property)}
        return {name: value for name, value in vars(self).items() if name not in cached}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        for value in state.values():
            for part in value if isinstance(value, tuple) else [value]:
                if isinstance(part, np.ndarray):
                    part.setflags(write=False)
