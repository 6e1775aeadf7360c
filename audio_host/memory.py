"""Memory by address. A plan is flat because it points at samples, states and processors instead of holding them."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]
Row = Any  # one element of a structured array
_BYTES = ir.IntType(8).as_pointer()


def zeros(shape: int | tuple[int, ...], dtype: DTypeLike = np.float32) -> Array:
    """Like numpy's, but starting on a cache line. Pages that are never written cost nothing."""
    return _aligned(np.zeros, shape if isinstance(shape, tuple) else (shape,), dtype)


def empty(shape: tuple[int, ...]) -> Array:
    return _aligned(np.empty, shape, np.float32)


def _aligned(make: Callable[..., Array], shape: tuple[int, ...], dtype: DTypeLike) -> Array:
    raw = make(math.prod(shape) * np.dtype(dtype).itemsize + 64, np.uint8)
    return np.ndarray(shape, dtype, raw, -address(raw) % 64)


def address(array: Array) -> int:
    return array.__array_interface__["data"][0]


def layout(**fields: Any) -> np.dtype[Any]:
    return np.dtype(list(fields.items()), align=True)


def _view(kind: Any, *arguments: Any) -> Any:
    array = types.Array(kind, 1, "C")

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        made, element = context.make_array(array)(context, builder), context.get_data_type(kind)
        size, data = context.get_abi_sizeof(element), builder.inttoptr(values[0], element.as_pointer())
        context.populate_array(
            made, data=data, shape=[values[1]], strides=[values[1].type(size)], itemsize=size, meminfo=None
        )
        return made._getvalue()

    return array(types.int64, types.int64, *arguments), generate


@intrinsic
def view(_: Any, location: Any, count: Any, dtype: Any) -> Any:
    return _view(dtype.dtype, dtype)


@intrinsic
def floats(_: Any, location: Any, count: Any) -> Any:
    return _view(types.float32)


@intrinsic
def word_at(_: Any, location: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(builder.inttoptr(values[0], ir.IntType(64).as_pointer()), align=2)

    return types.int64(types.int64), generate


@intrinsic
def prefetch(_: Any, location: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        small = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [_BYTES, small, small, small])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [builder.inttoptr(values[0], _BYTES), small(0), small(3), small(1)])

    return types.void(types.int64), generate


@intrinsic
def call(_: Any, function: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """Call a C function of four addresses."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [ir.IntType(64)] * 4)
        builder.call(builder.inttoptr(values[0], kind.as_pointer()), values[1:])

    return types.void(*[types.int64] * 5), generate


@intrinsic
def ask(_: Any, function: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """Call a C function of four integers that returns an int."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(ir.IntType(32), [ir.IntType(64)] * 4)
        return builder.call(builder.inttoptr(values[0], kind.as_pointer()), values[1:])

    return types.int32(*[types.int64] * 5), generate


@intrinsic
def fence(_: Any) -> Any:
    """Other threads see what was written before this ahead of what is written after it."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.fence("acq_rel")

    return types.void(), generate
