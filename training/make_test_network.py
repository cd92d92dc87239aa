"""Writes the small network, inputs and PyTorch outputs that tests/nn_test.cpp compares with."""

from __future__ import annotations

from pathlib import Path

import torch

from network import Layer, Network, residual_block

FOLDER = Path(__file__).resolve().parent.parent / "tests/data"

if __name__ == "__main__":
    torch.manual_seed(1)
    # Every kind of layer, at widths that leave every size of tile over.
    plan = [Layer(115, taps=(-2, 0)), Layer(21, "tanh")]
    plan += residual_block(21, (-3, 0, 3), hidden=40)
    plan += [Layer(21, taps=(1, 2), normalise=True, skip=1), Layer(5, "none")]
    network = Network(9, plan, offset=[1, 2, 3, 4, 5], scale=[2] * 5)
    for parameter in network.parameters():
        # These values are the same in all three number formats.
        parameter.data = ((3 * parameter.data).bfloat16().half()).float()
    inputs = torch.randn(1, 29, 9)
    for name, dtype in (("f32", torch.float), ("f16", torch.half), ("bf16", torch.bfloat16)):
        network.export(FOLDER / f"network-{name}.safetensors", {}, dtype)
    rows = torch.cat([inputs, network(inputs)], dim=-1)[0].tolist()
    lines = [" ".join(f"{value:.7g}" for value in row) + "\n" for row in rows]
    (FOLDER / "network-frames.txt").write_text("".join(lines))
