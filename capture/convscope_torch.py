"""Saves every convolution of a PyTorch model as it runs. Copy this one file into your project.

    with convscope_torch.capture(model, "captured"):
        model(x)

Then run `convscope check captured`. It needs PyTorch 2.1 or later, and nothing else.
"""
# mypy: allow-subclassing-any, no-warn-unused-ignores
from __future__ import annotations

import ctypes
import json
import os
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch  # type: ignore[import]

TYPES = {torch.float64: "f64", torch.float32: "f32", torch.float16: "f16", torch.bfloat16: "bf16"}
FORWARD = ("input", "weight", "bias", "stride", "padding", "dilation", "groups")
TRANSPOSED = ("input", "weight", "bias", "stride", "padding", "output_padding", "groups",
              "dilation")
PARAMETERS = {
    **{getattr(torch, f"conv{rank}d"): FORWARD for rank in (1, 2, 3)},
    **{getattr(torch, f"conv_transpose{rank}d"): TRANSPOSED for rank in (1, 2, 3)},
}
MODULES = tuple(getattr(torch.nn, f"Conv{kind}{rank}d")
                for kind in ("", "Transpose") for rank in (1, 2, 3))


@dataclass
class Conv:
    """One call, in the terms of torch.nn.functional."""
    transposed: bool
    input: Any
    weight: Any
    bias: Any = None
    stride: Any = 1
    padding: Any = 0
    output_padding: Any = 0
    dilation: Any = 1
    groups: int = 1

    def each(self, sizes: Any) -> list[int]:
        values = [int(size) for size in sizes] if isinstance(sizes, Sequence) else [int(sizes)]
        return values * int(self.weight.dim() - 2) if len(values) == 1 else values

    def reach(self) -> list[int]:
        """How far each axis's last tap is from its first."""
        return [d * (k - 1) for d, k in zip(self.each(self.dilation), self.weight.shape[2:])]

    def pads(self) -> list[int]:
        if self.padding == "same":
            return [r // 2 for r in self.reach()] + [r - r // 2 for r in self.reach()]
        before = self.each(0 if self.padding == "valid" else self.padding)
        return before + before


def declared_by(module: Any, args: Sequence[Any], kwargs: dict[str, Any], output: Any) -> Conv:
    """The convolution that a module's attributes promise."""
    x = args[0] if args else kwargs.get("input", next(iter(kwargs.values())))
    conv = Conv(module.transposed, x, module.weight, module.bias, module.stride, module.padding,
                module.output_padding, module.dilation, module.groups)
    pads, rank = conv.pads(), len(module.stride)
    if module.padding_mode != "zeros":
        last_first = [pad for axis in reversed(range(rank)) for pad in pads[axis::rank]]
        conv.input, conv.padding = torch.nn.functional.pad(x, last_first, module.padding_mode), 0
    if module.transposed and (args[1] if len(args) > 1 else kwargs.get("output_size")) is not None:
        conv.output_padding = [
            made - ((size - 1) * stride + reach + 1 - 2 * pad) for made, size, stride, reach, pad
            in zip(output.shape[-rank:], x.shape[-rank:], module.stride, conv.reach(), pads)]
    return conv


def lower_precision(output: Any) -> str | None:
    """What PyTorch's settings let the device round f32 operands to."""
    on_gpu = output.device.type == "cuda"
    backend = torch.backends.cudnn if on_gpu else torch.backends.mkldnn
    if output.dtype != torch.float32 or output.device.type not in ("cuda", "cpu"):
        return None
    if not backend.enabled:
        backend = torch.backends.cuda.matmul if on_gpu else None
    setting = getattr(getattr(backend, "conv", backend), "fp32_precision", None)
    if setting is None and on_gpu and backend.allow_tf32:
        setting = "tf32"
    if on_gpu and torch.cuda.get_device_capability(output.device) < (8, 0):
        return None
    return setting if setting in ("tf32", "bf16") else None


def write_case(folder: Path, conv: Conv, output: Any) -> None:
    rank = conv.weight.dim() - 2
    case: dict[str, Any] = {
        "op": "conv_transpose" if conv.transposed else "conv",
        "strides": conv.each(conv.stride),
        "pads": conv.pads(),
        "dilations": conv.each(conv.dilation),
        "group": int(conv.groups),
        "output_padding": conv.each(conv.output_padding) if conv.transposed else None,
        "precision": lower_precision(output),
    }
    folder.mkdir()
    for key, tensor, layout_key, letters in (
        ("input", conv.input, "layout", "NC"),
        ("weights", conv.weight, "weights_layout", "IO" if conv.transposed else "OI"),
        ("bias", conv.bias, "", ""),
        ("actual", output, "output_layout", "NC"),
    ):
        if tensor is None:
            continue
        tensor = tensor.detach()
        # Autocast rounds the operands after the call that we see, and before the kernel.
        if tensor.dtype != output.dtype and is_autocast(output):
            tensor = tensor.to(output.dtype)
        if letters:
            tensor = tensor.unsqueeze(0) if tensor.dim() == rank + 1 else tensor
            case[layout_key] = letters + "DHW"[-rank:]
            if not tensor.is_contiguous() and tensor.movedim(1, -1).is_contiguous():
                tensor = tensor.movedim(1, -1)
                case[layout_key] = letters[0] + "DHW"[-rank:] + letters[1]
        tensor = tensor.resolve_neg().cpu().contiguous()
        memory = ctypes.c_char * (tensor.numel() * tensor.element_size())
        (folder / f"{key}.bin").write_bytes(memoryview(memory.from_address(tensor.data_ptr())))
        case[key] = {"file": f"{key}.bin", "dtype": TYPES[tensor.dtype], "shape": [*tensor.shape]}
    lines = [f'  "{key}": {json.dumps(value)}' for key, value in case.items() if value is not None]
    # The case file appears last, so a capture that is cut short cannot pass for a whole one.
    (folder / "case.partial").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    (folder / "case.partial").rename(folder / "case.json")


def is_autocast(output: Any) -> bool:
    try:
        enabled = torch.is_autocast_enabled(output.device.type)
    except TypeError:  # before 2.4 it takes no device
        enabled = torch.is_autocast_enabled() or torch.is_autocast_cpu_enabled()
    return bool(enabled) and output.element_size() == 2


@dataclass
class Running:
    """A module that has been entered and not left."""
    name: str
    # Its output is held to its attributes, whatever it calls on the way.
    is_declared: bool
    count_at_entry: int


class Recorder(torch.overrides.TorchFunctionMode):
    def __init__(self, folder: Path, subclasses: bool) -> None:
        super().__init__()
        self.folder = folder
        self.subclasses = subclasses
        self.count = 0
        self.running: list[Running] = []

    def __torch_function__(self, func: Callable[..., Any], types: Any, args: Sequence[Any] = (),
                           kwargs: dict[str, Any] | None = None) -> Any:
        output = func(*args, **(kwargs or {}))
        names = PARAMETERS.get(func)
        if names and not (self.running and self.running[-1].is_declared):
            conv = Conv("output_padding" in names, **dict(zip(names, args)), **(kwargs or {}))
            self.save(self.running[-1].name if self.running else func.__name__, conv, output)
        return output

    def enter(self, name: str, module: Any, args: Any) -> None:
        is_plain = any(type(module).forward is kind.forward for kind in MODULES)
        # Reading a parametrised weight computes it again, and may change it.
        is_declared = (isinstance(module, MODULES) and (is_plain or self.subclasses)
                       and not torch.nn.utils.parametrize.is_parametrized(module))
        self.running.append(Running(name or type(module).__name__, is_declared, self.count))

    def leave(self, name: str, module: Any, args: Any, kwargs: Any, output: Any) -> None:
        # An earlier hook may have raised before `enter` ran.
        if not self.running or self.running[-1].name != (name or type(module).__name__):
            return
        running = self.running.pop()
        has_own_kernel = isinstance(module, MODULES) and self.count == running.count_at_entry
        if (running.is_declared or has_own_kernel) and isinstance(output, torch.Tensor):
            self.save(running.name, declared_by(module, args, kwargs, output), output)

    def save(self, name: str, conv: Conv, output: Any) -> None:
        """Writes at once, before an in-place operation can change anything."""
        tensors = (conv.input, conv.weight, output)
        if any(each.dtype not in TYPES or each.is_meta or each.data_ptr() == 0 for each in tensors):
            warnings.warn(f"convscope: {name} is not saved: it is empty, or not of real floats")
            return
        plain = re.sub(r"[^A-Za-z0-9.-]", "_", name)[-127:]
        write_case(self.folder / f"{self.count:03}-{plain}", conv, output)
        self.count += 1


@contextmanager
def capture(model: Any, folder: str | os.PathLike[str], subclasses: bool = False) -> Iterator[None]:
    """Saves each convolution that runs meanwhile into `folder`, which must be new or empty.

    A subclass of a Conv module may pad, normalise or activate in its `forward`, so what is saved is
    the functional call that it makes, if it makes one. With `subclasses`, its own input and output
    are saved, as for a plain module.
    """
    recorder = Recorder(Path(folder).absolute(), subclasses)
    recorder.folder.mkdir(parents=True, exist_ok=True)
    if any(recorder.folder.iterdir()):
        raise FileExistsError(f"{os.fspath(folder)} is not empty; remove it, or choose another")
    with ExitStack() as hooks:
        for name, module in model.named_modules():
            if isinstance(module, torch.jit.ScriptModule):
                warnings.warn(f"convscope: {name or 'the model'} is TorchScript, and is not saved")
                continue
            hooks.enter_context(module.register_forward_pre_hook(partial(recorder.enter, name)))
            hooks.enter_context(module.register_forward_hook(
                partial(recorder.leave, name), with_kwargs=True, always_call=True))
        with recorder:
            yield
    if recorder.count == 0:
        warnings.warn("convscope: no convolution ran, so nothing was saved")
