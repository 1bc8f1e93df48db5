"""``min`` and ``max`` for compiled loops over floats that are never NaN. Unlike numba's own, they vectorise."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, type_callable

from thesislib.compiled import row_kernel
from thesislib.models.arguments import Floats


def _operation(plain: Callable[[float, float], float], instruction: str) -> Callable[[float, float], float]:
    def operation(x: float, y: float) -> float:  # runs when a reader turns compilation off, to debug
        return plain(x, y)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        double = ir.DoubleType()
        function = builder.module.declare_intrinsic(instruction, [double], ir.FunctionType(double, [double, double]))
        return builder.call(function, arguments, fastmath=("nnan", "nsz"))

    type_callable(operation)(lambda _: lambda x, y: types.float64)
    lower_builtin(operation, types.float64, types.float64)(emit)
    return operation


lesser, greater = _operation(min, "llvm.minnum"), _operation(max, "llvm.maxnum")


@row_kernel
def extremes(v: Floats) -> tuple[float, float]:
    """Return the least and the largest entry."""
    low, high = v[0], v[0]
    for i in range(len(v)):
        low, high = lesser(low, v[i]), greater(high, v[i])
    return low, high
