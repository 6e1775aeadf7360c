"""Sixteen floats that kernels treat as one number.

`Lanes` is LLVM's own vector type, so arithmetic on it is vector code on every processor and owes nothing to the
autovectoriser. Scalars mix in freely. Loads and stores take a flat index into a contiguous array, unchecked.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from audio_host.jit import inline

WIDTH = 16
Lanes = Any

_INT = ir.IntType(32)
_FLOATS, _INTS = ir.VectorType(ir.FloatType(), WIDTH), ir.VectorType(_INT, WIDTH)
_FLAGS = ("contract", "nsz")


class LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(LanesType)
class LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS)


_LANES = LanesType()


def _ints(*values: int) -> Any:
    return ir.Constant(ir.VectorType(_INT, len(values)), list(values))


def _vector(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if kind == _LANES:
        return value
    first = builder.insert_element(_FLOATS(None), context.cast(builder, value, kind, types.float32), _INT(0))
    return builder.shuffle_vector(first, first, _ints(*[0] * WIDTH))


def _lanewise(emit: Callable[..., Any], *kinds: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, *(_vector(context, builder, *pair) for pair in zip(signature.args, values, strict=True)))

    return _LANES(*kinds), generate


def _call(builder: Any, name: str, value: Any) -> Any:
    function = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(_FLOATS, [_FLOATS]), f"llvm.{name}.v16f32"
    )
    return builder.call(function, [value])


def _pointer(context: Any, builder: Any, signature: Any, values: Any, target: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    index = context.cast(builder, values[1], signature.args[1], types.intp)
    return builder.bitcast(builder.gep(data, [index]), target.as_pointer())


def _define(instruction: str, *operators: Any) -> None:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        return _lanewise(lambda builder, x, y: getattr(builder, instruction)(x, y, flags=_FLAGS), a, b)

    def choose(a, b):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202  (numba compares it with the lambda)
        return (lambda a, b: apply(a, b)) if _LANES in (a, b) else None

    for each in operators:
        overload(each, jit_options={"forceinline": True})(choose)


_define("fadd", operator.add, operator.iadd)
_define("fsub", operator.sub, operator.isub)
_define("fmul", operator.mul, operator.imul)
_define("fdiv", operator.truediv, operator.itruediv)


@intrinsic
def spread(_: Any, number: Any) -> Any:
    return _lanewise(lambda builder, x: x, number)


@intrinsic
def counting(_: Any) -> Any:
    """0, 1, ... 15."""
    return _lanewise(lambda builder: _FLOATS([float(lane) for lane in range(WIDTH)]))


@intrinsic
def if_less(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    def emit(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)

    return _lanewise(emit, a, b, then, otherwise)


@intrinsic
def magnitude(_: Any, value: Any) -> Any:
    return _lanewise(lambda builder, x: _call(builder, "fabs", x), value)


@intrinsic
def floor(_: Any, value: Any) -> Any:
    return _lanewise(lambda builder, x: _call(builder, "floor", x), value)


@intrinsic
def _from_bits(_: Any, value: Any) -> Any:
    return _lanewise(lambda builder, x: builder.bitcast(builder.fptosi(x, _INTS), _FLOATS), value)


@intrinsic
def _exponent(_: Any, value: Any) -> Any:
    def emit(builder: Any, x: Any) -> Any:
        return builder.sitofp(builder.lshr(builder.bitcast(x, _INTS), _ints(*[23] * WIDTH)), _FLOATS)

    return _lanewise(emit, value)


@intrinsic(prefer_literal=True)
def rotated(_: Any, value: Any, places: Any) -> Any:
    """Lane n takes the value of lane n + places, which must be a constant."""
    order = _ints(*((lane + places.literal_value) % WIDTH for lane in range(WIDTH)))
    return _LANES(value, places), lambda _, builder, __, values: builder.shuffle_vector(values[0], values[0], order)


@intrinsic
def lane(_: Any, value: Any, index: Any) -> Any:
    return types.float32(value, types.intp), lambda _, builder, __, values: builder.extract_element(*values)


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    assert array.dtype == types.float32

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_pointer(context, builder, signature, values, _FLOATS), align=4)

    return _LANES(array, index), generate


@intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    assert array.dtype == types.float32

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vector = _vector(context, builder, signature.args[2], values[2])
        builder.store(vector, _pointer(context, builder, signature, values, _FLOATS), align=4)

    return types.void(array, index, value), generate


@intrinsic
def load_taps(_: Any, words: Any, index: Any) -> Any:
    """Sixteen words of four 16-bit samples each, as four Lanes: all the first samples, all the second, and so on."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        both = builder.load(_pointer(context, builder, signature, values, ir.VectorType(_INT, 2 * WIDTH)), align=8)
        half, taps = _ints(*[16] * WIDTH), []
        for first in (0, 1):
            pairs = builder.shuffle_vector(both, both, _ints(*range(first, 2 * WIDTH, 2)))
            taps += [builder.ashr(builder.shl(pairs, half), half), builder.ashr(pairs, half)]
        return context.make_tuple(builder, signature.return_type, [builder.sitofp(tap, _FLOATS) for tap in taps])

    return types.UniTuple(_LANES, 4)(words, index), generate


@intrinsic
def transpose(_: Any, array: Any, index: Any, step: Any, target: Any, target_index: Any, target_step: Any) -> Any:
    """Copy a square of sixteen rows, `step` apart, to `target` with its rows and columns exchanged."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        def row(first: int, number: int) -> Any:
            data = context.make_array(signature.args[first])(context, builder, values[first]).data
            index = builder.add(values[first + 1], builder.mul(values[first + 2], values[first + 2].type(number)))
            return builder.bitcast(builder.gep(data, [index]), _FLOATS.as_pointer())

        rows = [builder.load(row(0, number), align=4) for number in range(WIDTH)]
        for bit in (1, 2, 4, 8):  # swap this bit of the row number with the same bit of the column number
            low = _ints(*(n ^ bit | WIDTH if n & bit else n for n in range(WIDTH)))
            high = _ints(*(n | WIDTH if n & bit else n | bit for n in range(WIDTH)))
            rows = [
                builder.shuffle_vector(rows[n & ~bit], rows[n | bit], high if n & bit else low) for n in range(WIDTH)
            ]
        for number, value in enumerate(rows):
            builder.store(value, row(3, number), align=4)

    return types.void(array, types.intp, types.intp, target, types.intp, types.intp), generate


@inline
def lower(a: Lanes, b: Lanes) -> Lanes:
    return if_less(a, b, a, b)


@inline
def higher(a: Lanes, b: Lanes) -> Lanes:
    return if_less(b, a, a, b)


@inline
def clamp(value: Lanes, low: Lanes, high: Lanes) -> Lanes:
    """NaN becomes `low`."""
    return lower(higher(value, low), high)


@inline
def flushed(value: Lanes) -> Lanes:
    """Zero in place of what would soon decay into slow denormal numbers."""
    return if_less(magnitude(value), 1e-15, 0, value)


@inline
def total(value: Lanes) -> float:
    value += rotated(value, 8)
    value += rotated(value, 4)
    value += rotated(value, 2)
    return lane(value + rotated(value, 1), 0)


@inline
def highest(value: Lanes) -> float:
    value = higher(value, rotated(value, 8))
    value = higher(value, rotated(value, 4))
    value = higher(value, rotated(value, 2))
    return lane(higher(value, rotated(value, 1)), 0)


@inline
def exp2(value: Lanes) -> Lanes:
    """Taylor's series around the nearest whole power, good to 2e-7."""
    value = clamp(value, -120, 120)
    whole = floor(value + 0.5)
    x = (value - whole) * 0.6931471805599453
    series = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120 + x * (1 / 720))))))
    return series * _from_bits((whole + 127) * 2**23)


@inline
def log2(value: Lanes) -> Lanes:
    """For positive values: the series of atanh around the nearest whole power, good to 1e-7."""
    whole = _exponent(value * 1.4142135623730951) - 127
    near = value * _from_bits((127 - whole) * 2**23)
    x = (near - 1) / (near + 1)
    square = x * x
    return whole + x * 2.8853900817779268 * (1 + square * (1 / 3 + square * (1 / 5 + square * (1 / 7))))


@inline
def tan(x: Lanes) -> Lanes:
    """Padé's form, good to 3e-5 up to 0.45 pi."""
    square = x * x
    return x * (945 - square * (105 - square)) / (945 - square * (420 - square * 15))
