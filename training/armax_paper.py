"""Trains SW-DNN or GSD-DNN as the ARMAX-LF paper does: scripts/train python THIS sw-dnn|gsd-dnn OUT

Two layers of 300 sigmoid units with batch normalisation; squared error; Adam at 0.01; batches of
64; 30 epochs of its dataset 2. The paper names no schedule. At a constant rate the weights never
settle, so here it falls over the second half. A twentieth of the examples is held out to report on.
"""

from __future__ import annotations

import sys
from pathlib import Path

import torch
from torch import Tensor, nn

from glottis.training import paper_cycles
from network import Layer, Network

SEED, EXAMPLES, EPOCHS, BATCH = 1, 94500, 30, 64


def fit(features: Tensor, targets: Tensor) -> nn.Sequential:
    model = nn.Sequential(
        *(nn.Linear(700, 300), nn.BatchNorm1d(300), nn.Sigmoid()),
        *(nn.Linear(300, 300), nn.BatchNorm1d(300), nn.Sigmoid()),
        nn.Linear(300, 4),
    )
    optimiser = torch.optim.Adam(model.parameters(), lr=0.01, fused=True)
    held = len(features) // 20
    for epoch in range(EPOCHS):
        optimiser.param_groups[0]["lr"] = 0.01 * min(1, (2 - 2 * epoch / EPOCHS) ** 2)
        model.train()
        for chosen in (held + torch.randperm(len(features) - held)).split(BATCH)[:-1]:
            optimiser.zero_grad()
            (model(features[chosen]) - targets[chosen]).square().sum(dim=1).mean().backward()
            optimiser.step()
        with torch.no_grad():
            errors = (model.eval()(features[:held]) / targets[:held] - 1).abs().mean(dim=0)
        print(f"epoch {epoch + 1}  Tp, Te, Ta, Ee: {(100 * errors).numpy().round(2)} %", flush=True)
    return model


@torch.no_grad()
def folded(model: nn.Sequential) -> Network:
    """The same function with no normalisation, and with sigmoid(x) as (1 + tanh(x/2))/2."""
    network = Network(
        700, [Layer(300, "tanh"), Layer(300, "tanh"), Layer(4, "none")], [0] * 4, [1] * 4
    )
    for number, layer in enumerate(network.layers):
        weight, bias = model[3 * number].weight, model[3 * number].bias
        if number > 0:
            weight, bias = weight / 2, bias + weight.sum(dim=1) / 2
        if number < 2:
            norm = model[3 * number + 1]
            gain = norm.weight / (norm.running_var + norm.eps).sqrt()
            weight, bias = (
                weight * gain[:, None] / 2,
                ((bias - norm.running_mean) * gain + norm.bias) / 2,
            )
        layer.weight.copy_(weight)
        layer.bias.copy_(bias)
    return network


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in ("sw-dnn", "gsd-dnn"):
        sys.exit(__doc__)
    torch.manual_seed(SEED)
    torch.set_flush_denormal(True)  # Saturated units would slow every step.
    hears_source = sys.argv[1] == "gsd-dnn"
    trained = fit(*map(torch.from_numpy, paper_cycles(hears_source, SEED, EXAMPLES)))
    heard = "source" if hears_source else "speech"
    metadata = {
        "features": f"three-periods-of-{heard}-1",
        "task": "paper-lf-1",
        "training": sys.argv[1],
    }
    folded(trained).export(Path(sys.argv[2]), metadata)
