"""Tests capture/convscope_torch.py against convscope. `./dev hook PYTHON` runs it."""
# mypy: allow-subclassing-any, no-warn-unused-ignores
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from typing import Any

import torch  # type: ignore[import]
from convscope_torch import capture
from torch import nn

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


class Causal(nn.Conv1d):
    def forward(self, x: Any) -> Any:
        return super().forward(nn.functional.pad(x, (2, 0))).relu_()


class Flipped(nn.Conv2d):
    def forward(self, x: Any) -> Any:
        return nn.functional.conv2d(x, self.weight.flip(2, 3), self.bias)


class OwnKernelWithNoBias(nn.Conv2d):
    def forward(self, x: Any) -> Any:
        return torch.einsum("nchw,kc->nkhw", x, self.weight[:, :, 0, 0])


class Mixed(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.twice = nn.Conv2d(4, 4, 3, padding=1)
        self.up = nn.ConvTranspose2d(4, 4, 3, stride=2, padding=1)

    def forward(self, x: Any) -> Any:
        x = self.twice(self.twice(x).relu_())
        x = nn.functional.conv2d(x, weight=self.twice.weight, stride=(2,), padding="valid")
        x = nn.functional.conv_transpose2d(x, self.up.weight, None, 2, 1, 1, 2, (1, 2))
        return self.up(x[:, :4], output_size=[2 * x.shape[2], 2 * x.shape[3] - 1])


MODELS: list[tuple[Callable[[], Any], tuple[int, ...], int]] = [
    (lambda: nn.Sequential(nn.Conv2d(4, 8, 3, 2, (1, 2)), nn.ReLU(inplace=True),
                           nn.Conv2d(8, 8, (2, 4), padding="same", dilation=(1, 3), groups=2)),
     (2, 4, 9, 11), 2),
    (lambda: nn.Sequential(*[nn.Conv2d(4, 4, (3, 4), padding=padding, padding_mode=mode)
                             for mode in ("reflect", "replicate", "circular")
                             for padding in ("same", (1, 2))]), (1, 4, 7, 8), 6),
    (lambda: nn.Sequential(nn.Conv1d(4, 6, 3, bias=False), Causal(6, 6, 3),
                           nn.ConvTranspose1d(6, 2, 4, 3, 1, 2)), (4, 12), 3),
    (lambda: nn.Sequential(nn.Conv3d(2, 4, (1, 2, 3), padding=1),
                           nn.ConvTranspose3d(4, 2, 2, 2, groups=2)), (1, 2, 3, 4, 5), 2),
    (lambda: nn.utils.parametrizations.weight_norm(nn.Conv2d(4, 4, 3)), (1, 4, 6, 6), 1),
    (Mixed, (2, 4, 9, 8), 5),
]


def check(model: Any, x: Any, *flags: str, subclasses: bool = False) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        with capture(model.to(DEVICE), folder, subclasses):
            model(x.to(DEVICE))
        assert not any(module._forward_hooks for module in model.modules())
        try:
            with capture(model, folder):
                raise AssertionError("an earlier capture was not protected")
        except FileExistsError:
            command = [sys.argv[1], "check", folder, "--json", *flags]
            return json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)


def main() -> None:
    torch.manual_seed(1)
    types = {"f64": torch.float64, "f32": torch.float32, "f16": torch.half, "bf16": torch.bfloat16}
    checked = 0
    for make, shape, count in MODELS:
        for name, way in [(name, "plain") for name in types] + [("f32", "last"), ("bf16", "auto")]:
            dtype = torch.float32 if way == "auto" else types[name]
            model, x = make().to(dtype), torch.randn(shape, dtype=dtype)
            if way == "last" and len(shape) > 3:
                last = torch.channels_last if len(shape) == 4 else torch.channels_last_3d
                model, x = model.to(memory_format=last), x.contiguous(memory_format=last)
            # PyTorch's own kernel for a transposed convolution adds its taps in f16.
            adds_in_f16 = name == "f16" and "ConvTranspose" in repr(model)
            flags = ["--accumulator", "f16"] if adds_in_f16 else []
            with torch.autocast(DEVICE, torch.bfloat16, enabled=way == "auto"):
                layers = check(model, x, *flags)["layers"]
            found = [(each["dtype"], each["error"] or each["result"]["verdict"]) for each in layers]
            assert found == [(name, "match")] * count, (model, way, found)
            checked += count

    x = torch.randn(1, 4, 8, 8)
    model = nn.Sequential(nn.Conv2d(4, 4, 1), Flipped(4, 4, 3), OwnKernelWithNoBias(4, 4, 1))
    assert check(model, x)["first_bad"] == "002-2"
    strict = check(model, x, subclasses=True)
    assert (strict["first_bad"], strict["bad"]) == ("001-1", 2)
    print(f"On {DEVICE}, {checked} right layers match, and the wrong ones are named.")


if __name__ == "__main__":
    main()
