"""The functions of a reproducer. A script gets those that it needs, found by name.

Of several that differ after two underscores it gets one, without that ending. It defines the
constants for itself; the ones here only let this file be checked.
"""
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch  # type: ignore[import]

Array = np.ndarray[Any, Any]
STRIDES = DILATIONS = PADS = OUTPUT_SHAPE = (1,)
GROUPS = X_ZERO = W_ZERO = Y_ZERO = LOWEST = HIGHEST = 1
MAGNITUDE_SHARE = VALUE_SHARE = SMALLEST_STEP = LARGEST = RATIO = 1.0
FLIPPED = False
ACCUMULATOR = np.int32
TRACE = ""
KNOWN: list[tuple[tuple[int, ...], float, float]] = []


def uniform(seed: int, role: int, shape: Sequence[int]) -> Array:
    """The numbers behind convscope's --seed: SplitMix64, from 0 to 1."""
    def mix(state: Array, count: Array) -> Array:
        z = state + (count + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
        z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
        z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
        return np.asarray(z ^ z >> np.uint64(31))
    stream = mix(np.array([seed], np.uint64), np.array([role], np.uint64))
    bits = mix(stream, np.arange(np.prod(shape), dtype=np.uint64)) >> np.uint64(11)
    return np.reshape(bits * 2.0**-53, shape)


def bfloat16(values: Array) -> Array:
    """Rounded to bfloat16, and held in float32, as NumPy has no such type."""
    bits = values.astype(np.float32).view(np.uint32)
    return np.asarray((bits + 0x7FFF + (bits >> 16 & 1)) >> 16 << 16, np.uint32).view(np.float32)


def from_trace(name: str) -> Array:
    file = Path(__file__).with_name(TRACE)
    if not file.exists():
        print(f"Put {TRACE!r} beside this script: it holds the {name}.", file=sys.stderr)
        sys.exit(2)
    array: Array = np.load(file)[name]
    if array.dtype.kind == "V":  # bfloat16, which is the upper half of a float32
        return (array.view(np.uint16).astype(np.uint32) << 16).view(np.float32)
    return array


def split(array: Array, axis: int = 1) -> Array:
    """With its channels as two axes: the groups, and the channels of each."""
    return array.reshape(*array.shape[:axis], GROUPS, -1, *array.shape[axis + 1:])


def taps(kernel: Sequence[int], outputs: Sequence[int], inputs: Sequence[int]) -> Iterator[Any]:
    """For each tap: its index, the outputs that it has an input for, and those inputs."""
    for tap in np.ndindex(*kernel):
        reach = [size - 1 - t if FLIPPED else t for size, t in zip(kernel, tap)]
        places = [np.arange(size) * stride + t * dilation - pad for size, stride, t, dilation, pad
                  in zip(outputs, STRIDES, reach, DILATIONS, PADS)]
        real = [np.flatnonzero((at >= 0) & (at < size)) for at, size in zip(places, inputs)]
        yield (..., *tap), (..., *np.ix_(*real)), (..., *np.ix_(*map(np.take, places, real)))


def products__conv(x: Array, w: Array) -> Array:
    y = np.zeros(OUTPUT_SHAPE)
    for tap, outs, ins in taps(w.shape[2:], y.shape[2:], x.shape[2:]):
        split(y)[outs] += np.einsum("ngc...,gkc->ngk...", split(x)[ins], split(w, 0)[tap])
    return y


def products__transposed(x: Array, w: Array) -> Array:
    y = np.zeros(OUTPUT_SHAPE)
    for tap, ins, outs in taps(w.shape[2:], x.shape[2:], y.shape[2:]):
        split(y)[outs] += np.einsum("ngc...,gck->ngk...", split(x)[ins], split(w, 0)[tap])
    return y


def products__local(x: Array, w: Array) -> Array:
    y, rank = np.zeros(OUTPUT_SHAPE), x.ndim - 2
    w = w.reshape(GROUPS, np.prod(y.shape[2:]), *w.shape[-rank - 2:])
    w = np.moveaxis(w, (2, -1), (1, 2))  # groups, channels, filters, places, taps
    for tap, outs, ins in taps(w.shape[4:], y.shape[2:], x.shape[2:]):
        own = w[tap].reshape(*w.shape[:3], *y.shape[2:])[outs]
        split(y)[outs] += np.einsum("ngc...,gck...->ngk...", split(x)[ins], own)
    return y


def products__weights(x: Array, dy: Array) -> Array:
    dw, places = np.zeros(OUTPUT_SHAPE), "dhw"[:x.ndim - 2]
    for tap, outs, ins in taps(dw.shape[2:], dy.shape[2:], x.shape[2:]):
        split(dw, 0)[tap] = np.einsum(f"ngk{places},ngc{places}->gkc", split(dy)[outs],
                                      split(x)[ins])
    return dw


def products__torch(x: Array, w: Array) -> Array:
    return np.asarray(operation(torch.tensor(x), torch.tensor(w)).numpy())


def reference__floats(x: Array, w: Array, b: Any = 0) -> tuple[Array, Array]:
    """The output in float64, and how far from it rounding may take a correct kernel."""
    x, w = x.astype(np.float64), w.astype(np.float64)
    b = np.reshape(b, [-1] + [1] * (x.ndim - 2)).astype(np.float64)
    sums, magnitudes = products(x, w), products(abs(x), abs(w)) + abs(b)
    bound = MAGNITUDE_SHARE * magnitudes + VALUE_SHARE * np.maximum(abs(sums), abs(sums + b))
    return np.clip(sums + b, LOWEST, HIGHEST), np.nan_to_num(bound, posinf=0) + SMALLEST_STEP


def exact_sums(x: Array, w: Array, b: Any) -> Array:
    """In float64, which holds these integers exactly, and then wrapped to the accumulator."""
    x, w = x.astype(np.float64) - X_ZERO, w.astype(np.float64)
    sums = products(x, w) - W_ZERO * products(x, np.ones_like(w))
    sums += np.reshape(b, [-1] + [1] * (x.ndim - 2))
    return np.asarray(sums.astype(np.int64).astype(ACCUMULATOR), np.int64)


def reference__integers(x: Array, w: Array, b: Any = 0) -> tuple[Array, Array]:
    """The output, and how far from it a correct kernel may be."""
    return np.clip(exact_sums(x, w, b), LOWEST, HIGHEST), np.zeros(OUTPUT_SHAPE)


def rescaled__single(sums: Array, ratio: Any) -> Array:
    return np.asarray(np.rint(sums * ratio))


def rescaled__double(sums: Array, ratio: Any) -> Array:
    """A saturating, doubling multiply that keeps the high half, and then a rounding shift."""
    fraction, exponent = np.frexp(ratio)
    multiplier = np.floor(fraction * 2**31 + 0.5).astype(np.int64)
    carry = multiplier >> 31
    multiplier, exponent = multiplier >> carry, exponent + carry
    shifted = np.clip(sums << np.clip(exponent, 0, 31), -2**31, 2**31 - 1)
    high = ((shifted * multiplier + 2**30) >> 31) * 2.0**np.minimum(exponent, 0)
    return np.asarray(np.trunc(high + np.copysign(0.5, high)))


def reference__requantised(x: Array, w: Array, b: Any = 0) -> tuple[Array, Array]:
    """The output, and 1 where a kernel that holds the ratio in float32 may break a tie."""
    sums, slack = exact_sums(x, w, b), np.where(np.frexp(RATIO)[0] == 0.5, 0, 2.0**-22)
    low, y, high = (np.clip(rescaled(sums, RATIO * (1 + side * slack)) + Y_ZERO, LOWEST, HIGHEST)
                    for side in (-1, 0, 1))
    return y, np.minimum(abs(high - low), 1)


def compare(actual: Array, expected: Array, bound: Array) -> int:
    """Prints the verdict, and returns the exit status."""
    if actual.shape != expected.shape:
        print(f"The output is {actual.shape}, but must be {expected.shape}.", file=sys.stderr)
        return 2
    print(f"{'output':22}{'expected':>16}{'in the report':>16}{'here':>16}")
    for at, value, reported in KNOWN:
        assert np.isclose(expected[at], value, 0, bound[at], True), "convscope expects otherwise"
        print(f"{str(at):22}{value:16.9g}{reported:16.9g}{actual[at]:16.9g}")
    with np.errstate(invalid="ignore"):
        right = (abs(actual - expected) <= bound) | np.isnan(actual) & np.isnan(expected)
        right |= (abs(expected) > LARGEST) & (actual == expected * np.inf)
    if right.all():
        print(f"Match: all {right.size} outputs are right.")
        return 0
    first = tuple(np.argwhere(~right)[0].tolist())
    print(f"Mismatch: {np.sum(~right)} of {right.size} outputs are wrong. The first, {first}, "
          f"is {actual[first]:.9g} and should be {expected[first]:.9g}.")
    return 1


def operation(x: Any, w: Any) -> Any:
    """Written for each problem."""


products = products__conv
rescaled = rescaled__single
