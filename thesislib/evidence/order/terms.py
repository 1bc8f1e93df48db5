"""The expressions that have an order of growth: which they are, how fast they grow, and how to typeset them."""

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

import sympy

Expr: TypeAlias = Any  # sympy ships no types
Exponents: TypeAlias = Mapping[Expr, Fraction]

_ZERO = Fraction(0)
_LETTER_ORDER = "SACHKNT"  # so that a product reads SAH, as it does in print


def as_order(value: Expr, name: str) -> Expr:
    """Return ``value`` as a sympy expression that has an order of growth, or raise a ValueError that says why not."""
    try:
        expr = sympy.sympify(value, strict=True)
    except sympy.SympifyError:
        expr = None
    if not isinstance(expr, sympy.Expr):
        raise ValueError(f"{name} must be a sympy expression or a positive number, got {value!r}")
    _require_order(expr, name)
    return expr


def as_pair(pair: object, name: str) -> tuple[Expr, Expr]:
    """Return the two sides of a relation a ≲ b, each checked by ``as_order``."""
    if not isinstance(pair, (tuple, list)) or len(pair) != 2:
        raise ValueError(f"{name} must be a pair (a, b), meaning a ≲ b, got {pair!r}")
    return as_order(pair[0], name), as_order(pair[1], name)


def _require_order(expr: Expr, name: str) -> None:
    if expr.is_Symbol:
        if not expr.is_positive:
            raise ValueError(f"{name} has the symbol {expr}, which may not be positive: create it with positive=True")
    elif (expr.is_Mul or expr.is_Number) and expr.as_coeff_Mul()[0].is_negative:
        raise ValueError(
            f"{name} subtracts, in {expr}. A difference has no fixed order: give it a positive symbol of its own"
        )
    elif expr.is_number:
        if not expr.is_positive:
            raise ValueError(f"{name} has the constant {expr}, which is not a finite positive number")
    elif expr.is_Pow:
        if not expr.exp.is_number:
            raise ValueError(f"{name} has a symbolic exponent, in {expr}: give the power a positive symbol of its own")
        if split_power(expr)[0] == expr:
            raise ValueError(f"{name} has an exponent that is no simple fraction, in {expr}: use sympy.Rational")
        _require_order(expr.base, name)
    elif isinstance(expr, (sympy.Add, sympy.Mul, sympy.Min, sympy.Max)):
        for term in expr.args:
            _require_order(term, name)
    else:
        raise ValueError(
            f"{name} uses {type(expr).__name__}, in {expr}. Only sums, products, quotients, rational powers, Min and "
            "Max are decided: give it a positive symbol of its own, and state what bounds it in `given`"
        )


@lru_cache(maxsize=1024)
def split_power(expr: Expr) -> tuple[Expr, Fraction]:
    """Return a base and its rational exponent. A float counts if it is a simple fraction up to rounding."""
    if expr.is_Pow and expr.exp.is_Rational:
        return expr.base, Fraction(expr.exp)
    if expr.is_Pow and expr.exp.is_Float:
        simple = Fraction(float(expr.exp)).limit_denominator(10_000)
        if math.isclose(simple, expr.exp, rel_tol=1e-14):
            return expr.base, simple
    return expr, Fraction(1)


def growth(expr: Expr, ray: Exponents) -> Fraction:
    """Return g such that ``expr`` is of order t**g for large t, when each symbol x is t**ray[x] (1 if left out)."""
    if expr.is_Symbol:
        return ray.get(expr, _ZERO)
    if expr.is_number:
        return _ZERO
    if expr.is_Pow:
        base, power = split_power(expr)
        return power * growth(base, ray)
    rates = [growth(term, ray) for term in expr.args]
    if expr.is_Mul:
        return sum(rates, _ZERO)
    return min(rates) if isinstance(expr, sympy.Min) else max(rates)


def typeset(expr: Expr) -> str:
    r"""Return LaTeX for an accepted expression, with one radical for each product, as papers write it.

    >>> S, A, H, T = sympy.symbols("S A H T", positive=True)
    >>> print(typeset(sympy.sqrt(H**2 * S * A * T) + H**6 * S * A))
    \sqrt{S A H^{2} T} + S A H^{6}
    """
    expr = sympy.sympify(expr, strict=True)
    if expr.is_number:
        return str(sympy.latex(expr))
    if expr.is_Add:
        return " + ".join(typeset_terms(expr))
    if isinstance(expr, (sympy.Min, sympy.Max)):
        terms = ", ".join(sorted(map(typeset, expr.args)))
        return rf"\{type(expr).__name__.lower()}\left\{{{terms}\right\}}"
    if not expr.is_Mul and split_power(expr)[0] == expr:  # a symbol, or a function such as log
        return str(sympy.latex(expr))
    constant, product = expr.as_independent(*expr.free_symbols, as_Add=False)
    powers: dict[Expr, Fraction] = {}
    for base, power in map(split_power, sympy.Mul.make_args(product)):
        powers[base] = powers.get(base, _ZERO) + power
    return ("" if constant == 1 else sympy.latex(constant) + r"\,") + _typeset_powers(powers)


def typeset_terms(expr: Expr) -> list[str]:
    """Return LaTeX for each term of a sum, with the radicals first."""
    return sorted(map(typeset, sympy.Add.make_args(expr)), key=lambda term: (not term.startswith(r"\sqrt"), term))


def _typeset_powers(powers: Exponents) -> str:
    denominators = [power.denominator for power in powers.values()]
    if math.lcm(*denominators) == 2 and 2 * denominators.count(2) >= len(denominators):
        return rf"\sqrt{{{_typeset_powers({base: 2 * power for base, power in powers.items()})}}}"
    bases = sorted(powers, key=_reading_order)
    above = " ".join(_typeset_power(base, powers[base]) for base in bases if powers[base] > 0) or "1"
    below = " ".join(_typeset_power(base, -powers[base]) for base in bases if powers[base] < 0)
    return rf"\frac{{{above}}}{{{below}}}" if below else above


def typeset_ray(ray: Exponents) -> str:
    """Return Markdown for the symbols that move along a ray. The others stay fixed as t grows."""
    return ", ".join(f"${typeset(x)} = {power_of_t(ray[x])}$" for x in sorted(ray, key=_reading_order) if ray[x])


def power_of_t(rate: Fraction) -> str:
    """Return LaTeX for t**rate."""
    return "1" if rate == 0 else "t" if rate == 1 else f"t^{{{rate}}}"


def _reading_order(base: Expr) -> tuple[bool, int, str]:
    name = str(base).lstrip("\\")
    return not base.is_Symbol, (_LETTER_ORDER + name[0]).index(name[0]), name


def _typeset_power(base: Expr, power: Fraction) -> str:
    text = typeset(base)
    if base.is_Add or (power != 1 and ("^" in text or not base.is_Symbol)):
        text = rf"\left({text}\right)"
    return text if power == 1 else f"{text}^{{{power}}}"
