"""Muon (Jordan et al. 2024) for the hidden matrices, and Adam for the rest."""

from __future__ import annotations

from collections import defaultdict

import torch
from torch import Tensor

from network import Network


def orthogonalise(matrices: Tensor) -> Tensor:
    """Pushes every singular value of a stack of matrices toward 1, by Newton-Schulz steps."""
    tall = matrices.shape[1] > matrices.shape[2]
    x = (matrices.mT if tall else matrices).bfloat16()
    x = x / (x.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(
            x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445
        )
    return x.mT if tall else x


class Optimiser:
    """Keeps all its state in tensors, so that a CUDA graph can replay its step."""

    MOMENTUM = 0.95

    def __init__(self, network: Network, decay: float) -> None:
        self.decay = decay
        self.rate = torch.zeros((), device=network.offset.device)
        hidden = [layer.weight for layer in network.layers[:-1]]
        by_shape = defaultdict(list)
        for weight in hidden:
            by_shape[weight.shape].append(weight)
        self.groups = [(group, torch.zeros_like(torch.stack(group))) for group in by_shape.values()]
        rest = [layer.bias for layer in network.layers] + [network.layers[-1].weight]
        self.adam = torch.optim.Adam(
            rest,
            lr=self.rate,
            betas=(0.9, 0.99),
            capturable=self.rate.is_cuda,
            foreach=self.rate.is_cuda,
        )

    @torch.no_grad()
    def step(self) -> None:
        self.adam.step()
        for weights, momentum in self.groups:
            gradients = torch.stack([weight.grad for weight in weights])
            momentum.lerp_(gradients, 1 - self.MOMENTUM)
            # This size gives the update the RMS of Adam's, so that one rate serves both.
            size = 0.2 * max(momentum.shape[1:]) ** 0.5
            direction = orthogonalise(gradients.lerp(momentum, self.MOMENTUM)).float() * size
            updates = (direction + self.decay * torch.stack(weights)) * self.rate
            torch._foreach_sub_(weights, list(updates))
