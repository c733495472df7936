"""A convolution in NumPy, for convscope to check. Put your own kernel in place of `convolve`.

    convscope check mb1ic4ih9oc6kh3ph1 --exec 'python3 examples/conv.py {case} {output}'
"""
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# With this exit status, `sweep` and `shrink` take a problem as ruled out and not as a failure.
DECLINED = 77


def convolve(x: Array, w: Array, case: dict[str, Any]) -> Array:
    """x is N, C and 1 to 3 spatial axes, and w is K, C/G and the taps."""
    rank, groups = x.ndim - 2, case["group"]
    before, after = case["pads"][:rank], case["pads"][rank:]
    sizes = [
        (x.shape[2 + a] + before[a] + after[a] - (w.shape[2 + a] - 1) * dilation - 1) // stride + 1
        for a, (stride, dilation) in enumerate(zip(case["strides"], case["dilations"]))
    ]
    x = np.pad(x, [(0, 0), (0, 0)] + [(b, max(a, 0)) for b, a in zip(before, after)])
    x = x.reshape(x.shape[0], groups, -1, *x.shape[2:])
    w = w.reshape(groups, -1, *w.shape[1:])
    y = np.zeros((x.shape[0], groups, w.shape[1], *sizes))
    for tap in np.ndindex(*w.shape[3:]):
        window: list[Any] = [
            slice(t * dilation, t * dilation + (size - 1) * stride + 1, stride)
            for t, size, stride, dilation in zip(tap, sizes, case["strides"], case["dilations"])
        ]
        taken: Any = (..., *tap)
        y += np.einsum("ngc...,gkc->ngk...", x[(..., *window)], w[taken])
    return y.reshape(y.shape[0], -1, *sizes)


def main(case_file: Path, output_file: Path) -> int:
    case = json.loads(case_file.read_text())
    usual = (case["op"], case["mode"]) == ("conv", "correlation")
    floats = {case["input"]["dtype"], case["output_dtype"]} <= {"f16", "f32", "f64"}
    if not usual or not floats or any(key.endswith("layout") for key in case):
        print("it takes only a float correlation in the default layouts", file=sys.stderr)
        return DECLINED

    def load(name: str) -> Array:
        return np.asarray(np.load(case_file.parent / case[name]["file"]), np.float64)

    y = convolve(load("input"), load("weights"), case)
    if "bias" in case:
        y += load("bias").reshape(-1, *[1] * (y.ndim - 2))
    if case["activation"] != "none":
        y = np.clip(y, 0, 6 if case["activation"] == "relu6" else np.inf)
    np.save(output_file, y.astype("float" + case["output_dtype"][1:]))
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2])))
