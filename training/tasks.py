"""What each network hears, how it is built and what it is asked to get right."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Callable

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from glottis import training as labels
from network import Layer, residual_block

Loss = Callable[[Tensor, Tensor, Tensor], tuple[Tensor, dict[str, Tensor]]]


@dataclass(frozen=True)
class Task:
    features: str
    outputs: str  # The name of the output layout, which the library checks.
    plan: list[Layer]
    offset: list[float]
    scale: list[float]
    loss: Loss  # Of outputs, targets and the frames that count; also gives figures to log.
    target: str = "labels"
    frames: int = 128
    takes_recordings: bool = False  # Whether labels of F1 to F3 are all that it needs.


def mean(values: Tensor, weights: Tensor) -> Tensor:
    weights = weights.expand_as(values)
    return (values * weights).sum() / weights.sum().clamp_min(1e-6)


def blocks(width: int, dilations: list[int]) -> list[Layer]:
    return [layer for d in dilations for layer in residual_block(width, (-d, 0, d))]


# A Laplace distribution holds 95% within 3.0 of its scale; users expect that within 1.96 sd.
SD_PER_SCALE = math.log(20) / 1.96


def formant_loss(out: Tensor, truth: Tensor, inside: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
    frequencies = truth[..., labels.FREQUENCIES]
    known = frequencies.isfinite() & inside
    phone = truth[..., labels.PHONE, None]
    vocalic = known & (phone >= labels.VOWEL) & (phone <= labels.SEMIVOWEL)
    real = phone == labels.UNKNOWN
    weight = known * torch.where(vocalic | real, 1.0, 0.3)

    error = (out[..., 0:4] - frequencies.nan_to_num(1).log()).abs()
    log_scale = out[..., 4:8] - math.log(SD_PER_SCALE)
    # A model's own labels are too kind to it, so only exact ones teach it its error bars.
    log_scale = torch.where(real, log_scale.detach(), log_scale)
    # The plain likelihood neglects hard frames; weighting by the scale's root restores them.
    emphasis = (log_scale.detach().exp() / 0.03).sqrt()
    likelihood = mean(emphasis * (error * (-log_scale).exp() + log_scale), weight)
    bandwidth = (out[..., 8:12] - truth[..., labels.BANDWIDTHS].nan_to_num(1).log()).abs()
    presence = cross_entropy(out[..., 12:], known[..., :1].float(), reduction="none")

    hertz = error.detach() * frequencies.nan_to_num(0)
    figures = {f"f{k + 1}": mean(hertz[..., k], vocalic[..., k]) for k in range(4)}
    figures |= {"bandwidth": mean(bandwidth, vocalic), "presence": mean(presence, inside & ~real)}
    return likelihood + 0.4 * mean(bandwidth, weight * ~real) + 0.5 * figures["presence"], figures


# include/glottis/pitch/pitch.hpp reads these classes.
PITCH_CLASSES, LOWEST_PITCH, CLASSES_PER_OCTAVE = 63, 40.0, 12.5


def pitch_loss(out: Tensor, truth: Tensor, inside: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
    f0 = truth[..., labels.F0, None]
    voiced = f0.isfinite() & inside
    place = (f0.nan_to_num(100) / LOWEST_PITCH).log2() * CLASSES_PER_OCTAVE
    distance = torch.arange(PITCH_CLASSES, device=out.device) - place
    wanted = torch.softmax(-0.5 * (distance / 0.6).square(), dim=-1)
    classes = -(wanted * out[..., :-1].log_softmax(dim=-1)).sum(dim=-1, keepdim=True)
    voicing = cross_entropy(out[..., -1:], voiced.float(), reduction="none")
    gross = (out[..., :-1].argmax(dim=-1, keepdim=True) - place).abs() > 3.3
    figures = {
        "gross%": 100 * mean(gross.float(), voiced),
        "voicing%": 100 * mean(((out[..., -1:] > 0) != voiced).float(), inside),
    }
    return mean(classes, voiced) + 2 * mean(voicing, inside), figures


def closure_loss(out: Tensor, truth: Tensor, inside: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
    marks = truth.reshape(out.shape)
    loss = 50 * mean(cross_entropy(out, marks, reduction="none"), inside)
    return loss, {"mass": mean(out.sigmoid(), marks * inside)}


LF_MEANS, LF_SPREADS = [0.62, 0.73, -3.5, 0.0], [0.15, 0.07, 0.8, 0.25]


ZERO_BANDS, HARMONICS = 60, 40  # As in include/glottis/armax/source_network.hpp.


def log_naq(series: Tensor) -> Tensor:
    """Of a flow derivative's series, real parts first, and up to a constant."""
    h = torch.arange(1, HARMONICS + 1, device=series.device)[:, None]
    angles = h * torch.arange(128, device=series.device) * (2 * math.pi / 128)
    derivative = series @ torch.cat([angles.cos(), -angles.sin()])
    flow = series @ torch.cat([angles.sin() / h, angles.cos() / h])
    swing = flow.amax(-1, keepdim=True) - flow.amin(-1, keepdim=True)
    return ((swing + 1e-4) / (1e-4 - derivative.amin(-1, keepdim=True))).log()


def source_loss(out: Tensor, truth: Tensor, inside: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
    lf, log_sd, choices, zeros, series = out.split([4, 4, 2, ZERO_BANDS, 2 * HARMONICS], dim=-1)
    true_lf, true_choices, true_zeros, true_series = truth.split(
        [4, 2, ZERO_BANDS, 2 * HARMONICS], dim=-1
    )
    upright = inside * true_choices[..., :1]
    error = (lf - true_lf).abs()
    log_scale = log_sd - math.log(SD_PER_SCALE)
    series = series * (true_series != 0)  # Harmonics above the band are not asked for.
    figures = {
        "lf": mean(error * (-log_scale).exp() + log_scale, inside),
        "choices": mean(cross_entropy(choices, true_choices, reduction="none"), inside),
        "zeros": mean(cross_entropy(zeros, true_zeros, reduction="none"), upright),
        "shape": mean(((series - true_series).square().sum(-1, True) + 1e-3).sqrt(), upright),
        # The mean of many pulses is rounder than any of them, so NAQ needs a term of its own.
        "naq": mean((log_naq(series) - log_naq(true_series)).abs(), upright),
    }
    weights = {"lf": 0.5, "choices": 1.0, "zeros": 8.0, "shape": 4.0, "naq": 1.2}
    return torch.stack([weights[name] * value for name, value in figures.items()]).sum(), figures


PLP_MEANS, PLP_SPREADS = [520.0, 1650.0, 2850.0], [200.0, 550.0, 550.0]


def plp_loss(out: Tensor, truth: Tensor, inside: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
    frequencies = truth[..., labels.FREQUENCIES][..., :3]
    known = frequencies.isfinite() & inside
    error = out - frequencies.nan_to_num(0)
    squares = [mean((error[..., k] / PLP_SPREADS[k]).square(), known[..., k]) for k in range(3)]
    figures = {f"f{k + 1}": mean(error[..., k].abs(), known[..., k]) for k in range(3)}
    return torch.stack(squares).sum(), figures


def plp_task(features: str) -> Task:
    """The 143-300-300-300-3 network of Gowda et al. (2021), with their mean squared error."""
    return Task(
        features=features,
        outputs="three-formants-1",
        plan=[Layer(300, "tanh", taps=tuple(range(-5, 6)))]
        + [Layer(300, "tanh"), Layer(300, "tanh"), Layer(3, "none")],
        offset=PLP_MEANS,
        scale=PLP_SPREADS,
        loss=plp_loss,
        takes_recordings=True,
    )


def length_loss(out: Tensor, truth: Tensor, inside: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
    error, log_sd = out[..., :1] - truth, out[..., 1:]
    likelihood = mean(0.5 * (error * (-log_sd).exp()).square() + log_sd, inside)
    return likelihood, {"rms%": 100 * mean(error.square(), inside).sqrt()}


SHAPE_MEANS = [math.log(x) for x in (4, 10, 14, 16, 17, 4, 0.8, 3.5, 3, 2.3, 1, 1, 1, 1)]
SHAPE_SPREADS = [0.15, 0.23, 0.06, 0.04, 0.05, 0.5, 0.6, 0.6, 0.4, 0.8, 0.1, 0.1, 0.1, 0.1]


def shape_loss(out: Tensor, truth: Tensor, inside: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
    loss = mean(((out - truth) / out.new_tensor(SHAPE_SPREADS)).square(), inside)
    return loss, {}


TASKS = {
    "length": Task(
        features="formant-ratios-1",
        outputs="length-1",
        plan=[Layer(64), Layer(64), Layer(64), Layer(2, "none")],
        offset=[0, -3],
        scale=[0.1, 0.5],
        loss=length_loss,
        target="tubes",
        frames=64,
    ),
    # The 160-40-14 network of Howard and Birkholz (2018).
    "inverse": Task(
        features="gammatone-1",
        outputs="shape-1",
        plan=[Layer(40, "tanh", taps=tuple(range(-4, 6))), Layer(14, "none")],
        offset=SHAPE_MEANS,
        scale=SHAPE_SPREADS,
        loss=shape_loss,
        target="babble",
        frames=200,
    ),
    "source": Task(
        features="excess-phase-2",
        outputs="source-2",
        plan=[Layer(320), Layer(160, "none")]
        + blocks(160, [1, 2, 4])
        + [Layer(256, normalise=True), Layer(10 + ZERO_BANDS + 2 * HARMONICS, "none")],
        offset=LF_MEANS
        + [math.log(spread) for spread in LF_SPREADS]
        + [0, -2, *[-4] * ZERO_BANDS, *[0] * 2 * HARMONICS],
        scale=LF_SPREADS
        + [*[1] * 4, *[2] * (2 + ZERO_BANDS)]
        + [0.5 / h for h in range(1, HARMONICS + 1)] * 2,
        loss=source_loss,
        target="cycles",
        frames=20,
    ),
    "plp": plp_task("plp-1"),
    "rasta-plp": plp_task("rasta-plp-1"),
    "formants": Task(
        features="spectrum-closed-phase-1",
        outputs="formants-1",
        plan=[Layer(256), Layer(128, "none")]
        + blocks(128, [1, 2, 4, 8, 16])
        + [Layer(128, normalise=True), Layer(13, "none")],
        offset=[math.log(x) for x in (520, 1600, 2850, 4000, *[0.08] * 4, 70, 80, 110, 160)] + [0],
        scale=[0.35, 0.35, 0.2, 0.15, *[1] * 4, *[0.5] * 4, 2],
        loss=formant_loss,
    ),
    "pitch": Task(
        features="correlation-harmonics-1",
        outputs="pitch-1",
        plan=[Layer(128), Layer(64, "none")]
        + blocks(64, [1, 2, 4, 8])
        + [Layer(128, normalise=True), Layer(PITCH_CLASSES + 1, "none")],
        offset=[0] * (PITCH_CLASSES + 1),
        scale=[2] * (PITCH_CLASSES + 1),
        loss=pitch_loss,
    ),
    "closures": Task(
        features="residual-waveform-1",
        outputs="closures-1",
        plan=[Layer(128, taps=(-1, 0, 1)), Layer(64, "none")]
        + blocks(64, [1, 2, 4, 8, 16, 3])
        + [Layer(64, normalise=True), Layer(16, "none")],
        offset=[-4] * 16,
        scale=[2] * 16,
        loss=closure_loss,
        target="closures",
        frames=56,
    ),
}


def live(task: Task, look_ahead: int) -> Task:
    """The same layers, moved back in time so that only the first few blocks look a frame ahead."""
    plan = []
    for layer in task.plan:
        if len(layer.taps) > 1:
            ahead = min(look_ahead, 1)
            look_ahead -= ahead
            layer = replace(layer, taps=(layer.taps[0], 0, 1) if ahead else past(layer.taps[0]))
        plan.append(layer)
    return replace(task, plan=plan)


def past(step: int) -> tuple[int, ...]:
    return (2 * step, step, 0)


TASKS["formants-live"] = live(TASKS["formants"], 2)
TASKS["pitch-live"] = live(TASKS["pitch"], 1)
