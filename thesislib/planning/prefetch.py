"""A hint to the processor to start loading memory that a sweep will soon need. numba has none of its own."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from thesislib.compiled import kernel
from thesislib.models.rows import Index, Rows

CACHED_ENTRIES = 50_000
"""A model this small stays in the processor's cache, so its rows may be read in any order."""


def prefetch(array: Any, index: Any) -> None:
    """Start to load ``array[index]``. It changes no result, and an index out of range is harmless."""


def _emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array, index = signature.args
    data = context.make_array(array)(context, builder, arguments[0]).data
    offset = context.cast(builder, arguments[1], index, types.intp)
    address = builder.bitcast(builder.gep(data, [offset]), cgutils.voidptr_t)
    flags = [cgutils.int32_t(flag) for flag in (0, 3, 1)]  # read, keep in every cache, data
    kind = ir.FunctionType(ir.VoidType(), [address.type, *(flag.type for flag in flags)])
    builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), [address, *flags])
    return context.get_dummy_value()


type_callable(prefetch)(lambda _: lambda array, index: types.void)
lower_builtin(prefetch, types.Array, types.Integer)(_emit)


@kernel(_nrt=False, forceinline=True)
def fetch_row(rows: Rows, row: Index) -> None:
    """Start to load both ends of a row."""
    begin, end = np.int64(rows.starts[row]), np.int64(rows.starts[row + np.uint64(1)])
    prefetch(rows.probs, begin)
    prefetch(rows.probs, end - 1)
    prefetch(rows.states, begin)
    prefetch(rows.states, end - 1)
