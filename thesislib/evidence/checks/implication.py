"""Deciding implications between real formulas with z3."""

import math
import operator
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from typing import Any

import sympy
import z3

from thesislib.evidence.checks.comparisons import CheckError
from thesislib.evidence.checks.steps import Step

_FOLDS: dict[Any, Callable[[Any, Any], Any]] = {
    sympy.Add: operator.add,
    sympy.Mul: operator.mul,
    sympy.Max: lambda a, b: z3.If(a >= b, a, b),
    sympy.Min: lambda a, b: z3.If(a <= b, a, b),
    sympy.Le: operator.le,
    sympy.Lt: operator.lt,
    sympy.Ge: operator.ge,
    sympy.Gt: operator.gt,
    sympy.Eq: operator.eq,
    sympy.Ne: operator.ne,
    sympy.And: z3.And,
    sympy.Or: z3.Or,
    sympy.Implies: z3.Implies,
}
_UNARY = {sympy.Abs: z3.Abs, sympy.Not: z3.Not}
_SIGNS = {
    "positive": operator.gt,
    "negative": operator.lt,
    "nonnegative": operator.ge,
    "nonpositive": operator.le,
    "zero": operator.eq,
    "nonzero": operator.ne,
}
_DIVISIONS = {z3.Z3_OP_DIV, z3.Z3_OP_IDIV, z3.Z3_OP_MOD, z3.Z3_OP_REM}


def by_z3(why: str = "", *, given: Iterable[Any] = (), show: Iterable[Any], seconds: float = 120) -> Step:
    """Show that the hypotheses can be met, and that they imply each goal for all real values of the symbols.

    Formulas are sympy's or z3's. A symbol's sign counts, and so do ``integer``, ``even`` and ``odd``. The hypotheses
    must keep each goal's divisors from 0, and what is under its roots from being negative. What sympy cancels as you
    type it, such as ``x / x``, is not seen. A time-out, or any other answer of "unknown", is a failure.

    >>> from sympy.abc import x
    >>> by_z3("squaring shrinks", given=[0 <= x, x <= 1], show=[x**2 <= x]).tool
    'z3'
    """
    step, given, show = f"step {why!r}", list(given), list(show)
    if not show:
        raise CheckError(f"{step} has nothing to show")
    if _example(step, given, sympy.false, seconds) is None:
        raise CheckError(f"{step} is vacuous: its hypotheses cannot be met")
    for goal in show:
        if (model := _example(step, given, goal, seconds)) is not None:
            raise CheckError(f"{step} is false: {goal} fails{_assignment(model)}")
        if (model := _example(step, given, goal, seconds, undefined=True)) is not None:
            raise CheckError(f"{step}: {goal} divides by 0 or takes a root of a negative number{_assignment(model)}")
    return Step("machine", why, "z3")


def _example(step: str, given: list[Any], goal: Any, seconds: float, undefined: bool = False) -> Any:
    """Return values that meet the hypotheses and make ``goal`` false, or else ``undefined``. None says none do."""
    # Each query gets only the roots that it needs, which keeps it small.
    translation = _Translation()
    formulas = [*map(translation.formula, given), *map(translation.domain, given)]
    claimed = translation.domain(goal) if undefined else translation.formula(goal)
    if z3.is_true(claimed):
        return None
    formulas += [z3.Not(claimed), *translation.definitions]
    # Integers are far harder than reals, so they come in only if the reals hold an example.
    model = _model(step, formulas, seconds)
    return _model(step, formulas + translation.whole, seconds) if model is not None and translation.whole else model


def _assignment(model: Any) -> str:
    """Give the values of the reader's symbols, without the roots and the divisions that z3 adds."""
    values = {item.name(): model[item] for item in model.decls() if item.arity() == 0 and "!" not in item.name()}
    shown = {
        name: f"about {value.as_decimal(6).rstrip('?')}" if z3.is_algebraic_value(value) else value
        for name, value in sorted(values.items())
    }
    return " at " + ", ".join(f"{name} = {value}" for name, value in shown.items()) if shown else ""


def _model(step: str, formulas: list[Any], seconds: float) -> Any:
    # A fresh context makes the search, and so its time, independent of what ran before.
    context = z3.Context()
    goal = z3.Goal(ctx=context)
    goal.add(*(formula.translate(context) for formula in formulas))
    polynomial = z3.Probe("is-qfnra", context)(goal)
    solver = z3.SolverFor("QF_NRA", ctx=context) if polynomial else z3.Solver(ctx=context)
    solver.set(timeout=math.ceil(seconds * 1000))
    solver.add(*goal)
    answer = solver.check()
    if answer == z3.unknown:
        raise CheckError(f"{step} is not closed: z3 answered unknown within {seconds:g} seconds; try smaller steps")
    return solver.model() if answer == z3.sat else None


class _Translation:
    """From sympy to z3. Symbols' signs and roots become ``definitions``, and ``whole`` says which are integers."""

    def __init__(self) -> None:
        self.definitions: list[Any] = []
        self.whole: list[Any] = []
        self._known: dict[Any, Any] = {}

    def formula(self, formula: Any) -> Any:
        """Translate a formula. Outside its ``domain``, z3 gives a quotient or a root any value that it likes."""
        if isinstance(formula, bool):
            raise CheckError("a formula is a Python bool; write sympy.Eq(a, b) for a == b")
        translated = self._term(formula) if isinstance(formula, sympy.Basic) else formula
        if not z3.is_bool(translated):
            raise CheckError(f"{formula} is not a formula that is true or false")
        return translated

    def domain(self, formula: Any) -> Any:
        """Return the condition under which a formula has a meaning. One part may guard another, as x > 0 does 1 / x."""
        if z3.is_expr(formula):
            return _all(_nonzero_divisors(formula))
        parts = [self.domain(part) for part in formula.args]
        if formula.is_Pow and formula.exp.is_Rational and not formula.base.is_positive:
            base = self._term(formula.base)
            if formula.exp.p < 0:
                parts.append(base != 0)
            if formula.exp.q > 1:
                parts.append(base >= 0)
        if z3.is_true(everywhere := _all(parts)) or formula.func not in (sympy.And, sympy.Or, sympy.Implies):
            return everywhere
        deciding = [formula.func is sympy.Or] * len(parts) if formula.func is not sympy.Implies else [False, True]
        decided = (z3.And(part, self._term(arg) == value) for part, arg, value in zip(parts, formula.args, deciding))
        return z3.Or(everywhere, *decided)

    def _term(self, term: Any) -> Any:
        if term not in self._known:
            self._known[term] = self._translate(term)
        return self._known[term]

    def _translate(self, term: Any) -> Any:
        if isinstance(term, sympy.logic.boolalg.BooleanAtom):
            return z3.BoolVal(bool(term))
        if term.is_Symbol:
            return self._symbol(term)
        if getattr(term, "is_Rational", False):
            return z3.Q(term.p, term.q)
        if term.func is sympy.Pow and term.exp.is_Rational:
            return self._power(term.base, term.exp.p, term.exp.q)
        if term.func in _FOLDS:
            return reduce(_FOLDS[term.func], map(self._term, term.args))
        if term.func in _UNARY:
            return _UNARY[term.func](self._term(term.args[0]))
        raise CheckError(f"z3 cannot take {term}: use rationals, and a bounded symbol for a log or an exponential")

    def _symbol(self, symbol: Any) -> Any:
        variable = z3.Real(symbol.name)
        if any(other != symbol and other.is_Symbol and other.name == symbol.name for other in self._known):
            raise CheckError(f"two different symbols are both named {symbol.name}")
        facts = {fact: True for fact in (*_SIGNS, "real", "integer", "even", "odd") if getattr(symbol, f"is_{fact}")}
        if lost := dict(symbol.assumptions0.items() - sympy.Dummy(**facts).assumptions0.items()):
            raise CheckError(f"z3 cannot take the assumptions {lost} of {symbol}: use signs, integer, even and odd")
        if sign := next((fact for fact in ("zero", *_SIGNS) if fact in facts), None):
            self.definitions.append(_SIGNS[sign](variable, 0))
        if symbol.is_integer:
            if sign == "positive":
                self.definitions.append(variable >= 1)
            step = 2 if symbol.is_even or symbol.is_odd else 1
            self.whole.append(variable == step * z3.FreshInt("whole") + int(bool(symbol.is_odd)))
        return variable

    def _power(self, base: Any, numerator: int, denominator: int) -> Any:
        if denominator > 1 and numerator != 1:
            value = self._term(sympy.Pow(base, sympy.Rational(1, denominator), evaluate=False))
        elif denominator > 1:
            # Where the radicand is negative the root is left free, so a proof cannot lean on its sign.
            radicand, value = self._term(base), z3.FreshReal("root")
            defined = z3.And(value >= 0, reduce(operator.mul, [value] * denominator) == radicand)
            self.definitions.append(z3.Implies(radicand >= 0, defined))
        else:
            value = self._term(base)
        power = reduce(operator.mul, [value] * abs(numerator))
        return power if numerator > 0 else 1 / power


def _all(conditions: Iterable[Any]) -> Any:
    needed = [condition for condition in conditions if not z3.is_true(condition)]
    return z3.And(needed) if needed else z3.BoolVal(True)


def _nonzero_divisors(term: Any) -> Iterator[Any]:
    """Yield the conditions under which a term that was written for z3 itself has a meaning."""
    if z3.is_quantifier(term):
        raise CheckError(f"z3 cannot take {term}: every symbol already stands for all its values")
    if z3.is_app_of(term, z3.Z3_OP_POWER) and not str(term.arg(1)).lstrip("0").isdigit():
        raise CheckError(f"z3 cannot take {term}: write roots and reciprocals with sympy")
    if term.decl().kind() in _DIVISIONS:
        yield term.arg(1) != 0
    for child in term.children():
        yield from _nonzero_divisors(child)
