import json
import struct

import numpy as np
import pytest
import soundfile as sf

from glottis import Error, synth, training

FEATURES = "spectrum-closed-phase-1"

needs_generators = pytest.mark.skipif(
    not hasattr(training, "SpeechSampler"), reason="the build lacks GLOTTIS_BUILD_TRAINING"
)


@needs_generators
def test_a_batch_holds_the_features_and_labels_of_its_examples():
    sampler = training.SpeechSampler(seed=3, crowd=2)
    batch = sampler.batch(FEATURES, first=10, count=80, frames=40)
    assert batch["lengths"].min() < 40
    for n, length in enumerate(batch["lengths"]):
        samples, rate, labels = sampler.example(10 + n, 40)
        assert np.array_equal(
            batch["features"][n, :length], training.features(FEATURES, samples, rate)
        )
        assert np.array_equal(batch["labels"][n, :length], labels, equal_nan=True)
    periods = np.nansum(batch["labels"][..., training.F0]) / 100
    assert batch["closures"].sum() == pytest.approx(periods, rel=0.05)


@needs_generators
def test_the_builtin_network_accepts_these_features(root):
    samples, rate, labels = training.SpeechSampler(seed=4).example(0, 300, clean=True)
    outputs = training.run_mlp(
        str(root / "models/formants.safetensors"), training.features(FEATURES, samples, rate)
    )
    assert np.nanmedian(np.abs(np.exp(outputs[:, :4]) / labels[:, training.FREQUENCIES] - 1)) < 0.04


@needs_generators
def test_rerecorded_speech_keeps_true_labels(root):
    sampler = training.SpeechSampler(seed=5)
    corpus = training.SpeechCorpus()
    samples, _, labels = sampler.example(1, 400, clean=True)
    corpus.add(samples, labels[:, training.FREQUENCIES])
    batch = sampler.batch(FEATURES, 0, 20, 100, corpus)
    model = str(root / "models/formants.safetensors")
    actual = np.exp([training.run_mlp(model, features)[:, 1] for features in batch["features"]])
    assert np.nanmedian(np.abs(actual / batch["labels"][..., 3] - 1)) < 0.03


@needs_generators
@pytest.mark.parametrize(
    "model, layout",
    [("formants", "FORMANT"), ("pitch", "PITCH"), ("closures", "GCI"), ("source", "SOURCE")],
)
def test_each_output_layout_names_the_task_of_its_weights(root, model, layout):
    weights = (root / f"models/{model}.safetensors").read_bytes()
    header = json.loads(weights[8 : 8 + struct.unpack_from("<Q", weights)[0]])
    assert getattr(training, f"{layout}_OUTPUTS").task in header["__metadata__"].values()


@needs_generators
def test_the_generators_raise_the_packages_error():
    with pytest.raises(Error, match="at least two frames"):
        training.SpeechSampler(seed=1).example(0, 1)


def test_features_and_inference_need_no_generators(root):
    features = training.features(FEATURES, synth(formants=[600, 1400, 2500]), 16000)
    outputs = training.run_mlp(root / "models/formants.safetensors", features)
    assert np.exp(outputs[30, :3]) == pytest.approx([600, 1400, 2500], rel=0.05)


def test_speech_is_read_at_one_sample_rate(tmp_path):
    for sample_rate in (8000, 44100):
        sf.write(tmp_path / f"{sample_rate}.wav", np.zeros(sample_rate), sample_rate)
    assert [len(samples) for samples in training.read_speech([tmp_path], 16000)] == [16000] * 2


def test_a_labelled_set_is_read_onto_frames(tmp_path):
    sf.write(tmp_path / "a.wav", np.zeros(8000), 16000)
    (tmp_path / "formants.csv").write_text("file;time;F1;F2;F3\na;0,204;500;1500;\n")
    ((features, labels),) = training.read_labelled_set("plp-1", str(tmp_path))
    assert features.shape == (50, 13)
    assert np.argwhere(np.isfinite(labels[:, training.FREQUENCIES])).tolist() == [[20, 0], [20, 1]]


def test_errors_are_exceptions():
    with pytest.raises(Error, match="not finite"):
        training.features(FEATURES, np.array([0, np.nan]), 16000)
