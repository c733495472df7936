"""Sets each reproducer in a folder against the arrays that ScriptTest.cpp left beside it."""
import contextlib
import io
import runpy
import sys
from pathlib import Path

import numpy as np


def check(script: Path) -> None:
    names = runpy.run_path(str(script))
    operands = []
    for file in sorted(script.parent.glob(f"{script.stem}.operand.*")):
        operands.append(names[file.suffixes[-2][1:]])
        np.testing.assert_array_equal(operands[-1].astype(np.float64), np.load(file), strict=True)

    expected, bound = names["reference"](*operands)
    ours = np.load(script.with_suffix(".expected.npy"))
    np.testing.assert_allclose(expected, ours, rtol=0, atol=1e-13 * max(1, abs(ours).max()))

    correct = np.load(script.with_suffix(".actual.npy"))
    assert names["compare"](correct, expected, bound) == 0
    # On a CPU, PyTorch's transposed f16 convolution rounds its partial sums to f16.
    is_loose = "torch" in names and operands[0].dtype == np.float16
    slack = 2.0**-8 * abs(ours).max() if is_loose else 0
    assert names["compare"](np.asarray(names["kernel"](*operands)), expected, bound + slack) == 0
    correct.flat[-1] = -2 - abs(ours).max()
    assert names["compare"](correct, expected, bound) == 1


def main() -> None:
    scripts = sorted(Path(sys.argv[1]).glob("*.py"))
    for script in scripts:
        print(script.name, script.read_text().splitlines()[2], flush=True)
        with contextlib.redirect_stdout(io.StringIO()):
            check(script)
    print(len(scripts), "scripts are right")


main()
