"""The networks that glottis runs, in PyTorch, and their export (docs/models.md)."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Sequence

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "none": lambda x: x,
    "relu": torch.relu,
    "tanh": torch.tanh,
}


@dataclass(frozen=True)
class Layer:
    outputs: int
    activation: str = "relu"
    taps: tuple[int, ...] = (0,)
    normalise: bool = False
    skip: int = 0


def residual_block(width: int, taps: tuple[int, ...], hidden: int = 0) -> list[Layer]:
    return [Layer(hidden or width, taps=taps, normalise=True), Layer(width, "none", skip=2)]


class Network(nn.Module):
    """Maps [example, frame, feature] to [example, frame, output].

    The last layer learns outputs of about unit size. `offset` and `scale` turn them into the
    task's units, and are folded into that layer on export.
    """

    offset: Tensor
    scale: Tensor

    def __init__(
        self, inputs: int, plan: Sequence[Layer], offset: Sequence[float], scale: Sequence[float]
    ) -> None:
        super().__init__()
        self.plan = list(plan)
        widths = [inputs] + [layer.outputs for layer in plan]
        self.layers = nn.ModuleList(
            nn.Linear(width * len(layer.taps), layer.outputs) for width, layer in zip(widths, plan)
        )
        self.register_buffer("offset", torch.tensor(offset, dtype=torch.float32))
        self.register_buffer("scale", torch.tensor(scale, dtype=torch.float32))

    def forward(self, x: Tensor, inside: Tensor | None = None) -> Tensor:
        """`inside` is [example, frame, 1], and false past the end of a short example."""
        inputs = []
        for layer, linear in zip(self.plan, self.layers):
            inputs.append(x)
            if layer.normalise:
                x = x * torch.rsqrt(x.square().mean(-1, keepdim=True) + 1e-5).to(x.dtype)
            if layer.taps != (0,):
                x = gather_taps(x if inside is None else x * inside, layer.taps)
            if linear is self.layers[-1]:
                # Sixteen bits are too coarse for a frequency.
                with torch.autocast(x.device.type, enabled=False):
                    x = linear(x.float())
            else:
                x = linear(x)
            x = ACTIVATIONS[layer.activation](x)
            if layer.skip:
                x = x + inputs[-layer.skip]
        return x * self.scale + self.offset

    def export(self, path: Path, metadata: dict[str, str], dtype: torch.dtype = torch.half) -> None:
        assert self.plan[-1].activation == "none" and not self.plan[-1].skip
        tensors = {name: value.detach().to(dtype) for name, value in self.named_parameters()}
        last, prefix = self.layers[-1], f"layers.{len(self.plan) - 1}"
        tensors[f"{prefix}.weight"] = last.weight.detach() * self.scale[:, None]
        tensors[f"{prefix}.bias"] = last.bias.detach() * self.scale + self.offset
        keys = ("taps", "normalise", "activation", "skip")
        header = {
            "format": "glottis-mlp",
            "version": "1",
            "layers": json.dumps(
                [{key: getattr(layer, key) for key in keys} for layer in self.plan]
            ),
            "look_ahead": str(sum(max(layer.taps[-1], 0) for layer in self.plan)),
        }
        partial = path.with_name(path.name + ".partial")
        save_file(
            {name: value.cpu() for name, value in tensors.items()}, partial, header | metadata
        )
        partial.chmod(0o644)
        partial.replace(path)

    @torch.no_grad()
    def load(self, path: Path) -> None:
        """Takes the weights that `export` wrote for a network of the same plan."""
        tensors = load_file(path)
        for name, parameter in self.named_parameters():
            parameter.copy_(tensors[name])
        last = self.layers[-1]
        last.weight /= self.scale[:, None]
        last.bias.sub_(self.offset).div_(self.scale)


def gather_taps(x: Tensor, taps: tuple[int, ...]) -> Tensor:
    reach, frames = max(abs(tap) for tap in taps), x.shape[1]
    padded = nn.functional.pad(x, (0, 0, reach, reach))
    return torch.cat([padded[:, reach + tap : reach + tap + frames] for tap in taps], dim=-1)
