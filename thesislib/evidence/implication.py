"""Deciding implications between real formulas with z3."""

import math
import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import sympy
import z3

from thesislib.evidence.comparisons import CheckError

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


def require_implication(step: str, given: Sequence[Any], show: Sequence[Any], seconds: float) -> None:
    """Raise unless ``given`` is satisfiable and implies every formula of ``show``."""
    if not show:
        raise CheckError(f"{step} has nothing to show")
    hypotheses = _Translation()
    premises = [hypotheses.formula(formula) for formula in given]
    if _model(step, premises + hypotheses.definitions, seconds) is None:
        raise CheckError(f"{step} is vacuous: its hypotheses cannot be met")
    for goal in show:
        # Each goal gets only the roots that it needs, which keeps the query small.
        translation = _Translation()
        formulas = [*map(translation.formula, given), z3.Not(translation.formula(goal))]
        if (model := _model(step, formulas + translation.definitions, seconds)) is not None:
            raise CheckError(f"{step} is false: {goal} fails{_assignment(model)}")


def _assignment(model: Any) -> str:
    """Give the values of the reader's symbols, without the roots and the divisions that z3 adds."""
    values = {item.name(): model[item] for item in model.decls() if item.arity() == 0 and "!" not in item.name()}
    shown = {
        name: f"about {value.as_decimal(6).rstrip('?')}" if z3.is_algebraic_value(value) else value
        for name, value in sorted(values.items())
    }
    return " at " * bool(shown) + ", ".join(f"{name} = {value}" for name, value in shown.items())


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
    """From sympy to z3. Symbols' signs, reciprocals and roots become definitions; integers are relaxed to reals."""

    def __init__(self) -> None:
        self.definitions: list[Any] = []
        self._known: dict[Any, Any] = {}

    def formula(self, formula: Any) -> Any:
        if isinstance(formula, bool):
            raise CheckError("a formula is a Python bool; write sympy.Eq(a, b) for a == b")
        return formula if z3.is_expr(formula) else self._term(formula)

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
        if symbol.is_positive:
            self.definitions.append(variable >= 1 if symbol.is_integer else variable > 0)
        elif symbol.is_nonnegative:
            self.definitions.append(variable >= 0)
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
