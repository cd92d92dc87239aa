import inspect
import os
import pickle
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import soundfile as sf

import glottis as module
from helpers import parse_csv

ANALYSES = "formants pitch closures source voice fit length length_frames invert".split()


def assert_same_table(result, csv, omitted_column="file"):
    """The same columns in the same order, and values that round to the command's cells."""
    table = parse_csv(csv)
    copy = pickle.loads(pickle.dumps(result))
    columns = copy.columns()
    names = [name for name in table[0] if name != omitted_column]
    assert list(columns) == list(copy.to_pandas()) == names
    for name, values in columns.items():
        assert name in dir(copy)
        np.testing.assert_array_equal(values, np.atleast_1d(getattr(copy, name)))
        assert len(values) == len(table)
        for value, cell in zip(values.tolist(), (row[name] for row in table)):
            if isinstance(value, str):
                assert value == cell, name
            elif not cell:
                assert np.isnan(value), name
            else:
                mantissa, _, exponent = cell.partition("e")
                last_digit = 10.0 ** (int(exponent or 0) - len(mantissa.partition(".")[2]))
                assert abs(value - float(cell)) <= 0.5001 * last_digit, name


def run_script(script, python=sys.executable):
    process = subprocess.run([python, "-c", script], capture_output=True, text=True, timeout=120)
    assert process.returncode == 0, process.stderr
    return process.stdout


@pytest.mark.parametrize("name", ANALYSES)
def test_each_analysis_gives_the_commands_table(glottis, vowel, name):
    task = ("length", "--frames") if name == "length_frames" else (name,)
    csv = glottis(*task, "vowel.wav").stdout
    assert_same_table(getattr(module, name)(Path("vowel.wav")), csv)
    assert_same_table(getattr(module, name)(vowel, 16000), csv)


def test_control_gives_the_commands_table(glottis):
    trace = module.control("a,i", "shift", strength=0.5)
    csv = glottis("control", "--vowels", "a,i", "--disturb", "shift", "--strength", 0.5).stdout
    assert_same_table(trace, csv)
    assert trace.targets.shape == trace.frequencies.shape == trace.heard.shape == (400, 3)
    assert trace.shapes.shape == (400, len(module.SHAPE_NAMES))
    np.testing.assert_array_equal(trace.heard[:, 2], trace.f3_heard)


def test_synthesis_gives_the_commands_samples(glottis):
    glottis("synth", "--vowels", "a,i", "--f0", 140, "--jitter", 0.01, "--seed", 7, "-o", "a.wav")
    samples = module.synth("a,i", f0=140, jitter=0.01, seed=7, rate=16000.0)
    np.testing.assert_array_equal(samples, module.read_sound("a.wav")[0])
    glottis("resynth", "a.wav", "--rd", 2, "-o", "b.wav")
    np.testing.assert_array_equal(module.resynth("a.wav", rd=2), module.read_sound("b.wav")[0])


def test_fields_have_their_documented_shapes_and_types():
    samples = module.synth()
    track = module.formants(samples, 16000)
    assert track.frequencies.shape == track.bandwidths.shape == track.sd.shape == (60, 4)
    assert (track.voiced.dtype, track.time.dtype) == (bool, np.float64)
    assert track.time.flags.writeable
    source = module.source(samples, 16000)
    assert (source.frequencies.shape[1], source.antiformants.shape[1]) == (3, 2)
    assert (source.flow.shape, source.flow.dtype) == (samples.shape, np.float32)
    voice = module.voice(samples, 16000)
    assert (type(voice.cycles), type(voice.jitter), voice.frequencies.shape) == (int, float, (3,))
    fit = module.fit(samples, 16000)
    assert (type(fit.periods), fit.reason) == (int, "")
    assert fit.frequencies.shape == fit.sd.shape == fit.bandwidth_sd.shape == (5,)
    assert np.isnan(module.fit(0 * samples, 16000).trend_terms)
    assert module.formants(samples[:0], 16000).frequencies.shape == (0, 4)
    with pytest.raises(AttributeError):
        track.time = None


def test_analyse_gives_the_results_of_the_separate_calls():
    samples = module.synth("a,i")
    results = module.analyse(samples, 16000)
    assert list(results) == ["pitch", "formants", "closures", "source", "voice", "length"]
    for task, result in results.items():
        expected = getattr(module, task)(samples, 16000)
        assert type(result) is type(expected)
        np.testing.assert_equal(vars(result), vars(expected))
    assert list(module.analyse(samples, 16000, "pitch,voice")) == ["pitch", "voice"]
    with pytest.raises(module.Error, match="`tasks` must be one of .* got 'fit'"):
        module.analyse(samples, 16000, ["fit"])


def test_help_shows_each_option_with_its_default():
    parameters = inspect.signature(module.formants).parameters
    defaults = [parameters[name].default for name in ("step", "method", "model", "rasta")]
    assert defaults == [0.01, "network", None, False]
    assert "step=0.01\n    Seconds between frames. From 0.001 to 10." in module.formants.__doc__
    assert "One of network, dp, plp-dnn." in module.formants.__doc__
    assert inspect.signature(module.control).parameters["vowels"].default == ("a", "i", "u")


@pytest.mark.parametrize("name", [*ANALYSES, "resynth", "synth"])
def test_none_and_the_signatures_defaults_change_nothing(name):
    function = getattr(module, name)
    arguments = () if name == "synth" else (module.synth(duration=0.2), 16000)
    parameters = list(inspect.signature(function).parameters.values())[len(arguments) :]
    expected = pickle.dumps(function(*arguments))
    assert pickle.dumps(function(*arguments, **{p.name: p.default for p in parameters})) == expected
    assert pickle.dumps(function(*arguments, **{p.name: None for p in parameters})) == expected


@pytest.mark.parametrize(
    "options",
    [
        {"steps": 0.01},
        {"steps": None},
        {"step": "0.01"},
        {"step": [0.01]},
        {"method": 1},
        {"rasta": "no"},
        {"model": 3},
        {"closures": "0.1,0.2"},
        {"closures": [[0.1]]},
    ],
)
def test_an_unknown_option_or_a_wrong_type_raises_type_error(options):
    with pytest.raises(TypeError, match=next(iter(options))):
        module.formants(np.zeros(9), 8000, **options)


def test_closures_and_stretch_reach_the_analysis():
    samples = module.synth()
    times = module.closures(samples, 16000).time[20:31]
    assert module.source(samples, 16000, closures=times).time == pytest.approx(times, abs=0.001)
    assert module.source(samples, 16000, closures=[]).time.size == 0
    fit = module.fit(samples, 16000, stretch=(0.2, 0.3), formants=3)
    assert (fit.start, fit.end) == pytest.approx((0.2, 0.3), abs=0.01)
    assert np.isfinite(fit.frequencies).sum() == 3
    with pytest.raises(module.Error, match="`stretch`"):
        module.fit(samples, 16000, stretch=0.2)


@pytest.mark.parametrize("container", [bytes, bytearray, memoryview])
def test_raw_bytes_raise_type_error(container):
    pcm = (module.synth() * 32768).astype(np.int16)
    with pytest.raises(TypeError, match="raw bytes"):
        module.pitch(container(pcm.tobytes()), 16000)
    with pytest.raises(TypeError, match="raw bytes"):
        module.LiveTracker(16000).push(container(pcm.tobytes()))
    assert np.nanmedian(module.pitch(memoryview(pcm), 16000).f0) == pytest.approx(120, abs=1)


def test_arrays_do_not_depend_on_numpys_version():
    """GLOTTIS_OTHER_PYTHON may name the same version of Python with another NumPy."""
    assert b"_ARRAY_API" not in Path(module._core.__file__).read_bytes()
    script = """if True:
        import glottis, numpy as np
        track = glottis.formants(glottis.synth(formants=[600, 1400, 2500]), 16000)
        assert np.allclose(track.time, np.arange(60) / 100)
        assert np.allclose(track.frequencies[30, :3], [600, 1400, 2500], rtol=0.05)
        assert track.voiced.dtype == bool and track.voiced.sum() > 50"""
    run_script(script, os.environ.get("GLOTTIS_OTHER_PYTHON", sys.executable))


@pytest.mark.parametrize("seconds", [0.02, 600])
def test_the_interpreter_exits_while_daemon_threads_analyse(seconds):
    script = f"""if True:
        import glottis, numpy, threading, time
        samples = numpy.resize(glottis.synth(), int(16000 * {seconds}))
        def repeat(analysis):
            while True:
                analysis(samples, 16000)
        for analysis in (glottis.formants, glottis.source):
            threading.Thread(target=repeat, args=[analysis], daemon=True).start()
        time.sleep(0.3)"""
    for _ in range(3):
        run_script(script)


@pytest.mark.parametrize(
    "call",
    [
        "glottis.voice(samples, 16000)",
        "glottis.source(samples, 16000, method='armax-lf')",
        "glottis.resynth(samples, 16000)",
        "glottis.invert(samples, 16000)",
        "glottis.control(['a', 'i'] * 300)",
        "glottis.measure('corpus', voice=True, fit=True, threads=2)",
    ],
)
def test_ctrl_c_interrupts_a_long_call(call, corpus):
    for number in range(500 if "measure" in call else 0):
        for extension in ("wav", "TextGrid"):
            (corpus / f"ann/{number}.{extension}").symlink_to(f"one.{extension}")
    # It reports CPU time, which does not depend on the machine's load.
    script = f"""if True:
        import glottis, numpy, signal, time
        signal.signal(signal.SIGINT, signal.default_int_handler)
        samples = numpy.resize(glottis.synth(), 16000 * 3600)
        try:
            start = time.process_time()
            print(flush=True)
            {call}
        except KeyboardInterrupt:
            print(time.process_time() - start)"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        assert float(process.communicate()[0]) < 5


def test_every_dtype_and_layout_gives_the_same_track():
    integers = (module.synth() * 32768).astype(np.int16)
    floats = integers / np.float32(32768)
    read_only = floats.copy()
    read_only.flags.writeable = False
    expected = module.formants(floats, 16000).frequencies
    strided = np.repeat(floats, 2)[::2]
    for samples in (
        integers,
        integers.astype(">i2"),
        floats.astype(float),
        strided,
        read_only,
        floats[None],
        list(floats),
    ):
        np.testing.assert_array_equal(module.formants(samples, 16000.0).frequencies, expected)
    for stereo_samples in (np.c_[0 * floats, floats], np.stack([0 * floats, floats])):
        assert np.array_equal(
            module.formants(stereo_samples, 16000, channel=2).frequencies, expected, equal_nan=True
        )


@pytest.mark.parametrize(
    "arguments, options, cause",
    [
        ((np.zeros(9),), {}, "needs its rate"),
        ((np.zeros(9), 100), {}, "sample rate"),
        ((np.zeros((9, 2)), 8000), {}, "2 channels"),
        ((np.array([0, 1e300]), 8000), {}, "sample 1"),
        ((np.zeros(9, complex), 8000), {}, "real numbers"),
        ((np.zeros(9), 8000), {"method": "burg"}, "network, dp"),
        (("gone\udce9.wav",), {}, "No such file"),
    ],
)
def test_errors_are_exceptions(arguments, options, cause):
    with pytest.raises(module.Error, match=cause):
        module.formants(*arguments, **options)


def test_non_default_methods_give_the_commands_values(glottis, vowel):
    table = glottis("formants", "vowel.wav", "--method", "plp-dnn", "--rasta", "--lp", "lp-cov")
    result = module.formants("vowel.wav", method="plp-dnn", rasta=True, lp="lp-cov")
    assert result.frequencies[30, 1] == pytest.approx(
        float(parse_csv(table.stdout)[30]["f2"]), abs=0.06
    )
    (report,) = parse_csv(glottis("voice", "vowel.wav", "--inverse-filter", "iaif").stdout)
    naq = module.voice("vowel.wav", inverse_filter="iaif").naq
    assert naq == pytest.approx(float(report["naq"]), abs=1e-4)
    with pytest.raises(module.Error, match="`lp` .* 'dp' or 'plp-dnn'"):
        module.formants("vowel.wav", lp="lp-cov")


def test_threads_share_the_module():
    sounds = [module.synth(vowel, duration=2) for vowel in "aeiou"] * 4
    with ThreadPoolExecutor(4) as threads:
        tracks = list(threads.map(lambda sound: module.formants(sound, 16000), sounds))
    for track, sound in zip(tracks, sounds):
        assert np.array_equal(track.sd, module.formants(sound, 16000).sd, equal_nan=True)


def test_measure_gives_the_commands_table(glottis, corpus):
    vowels = module.measure(corpus / "bob", dct=2, voice=True, fit=True, threads=0)
    command = glottis("measure", corpus / "bob", "--dct", 2, "--voice", "--fit")
    assert vowels.csv == command.stdout
    assert_same_table(vowels, command.stdout, omitted_column=None)
    assert (vowels.excluded.dtype, vowels.channel.dtype) == (bool, np.int64)
    assert np.any(vowels.f1_50 != vowels.f1_50.round(3))
    assert vowels.to_pandas()["corrected"].isna().all()
    assert "12 tokens: 12 vowels" in vowels.summary
    assert all(line.partition("`")[0] in command.stderr for line in vowels.summary)
    (corpus / "bob/one.TextGrid").unlink()
    with pytest.warns(UserWarning, match="no TextGrid"):
        assert module.measure(corpus).to_pandas()["f1_50"].notna().sum() == 24
    with pytest.raises(module.Error, match="no TextGrid"):
        module.measure(corpus / "bob")


def test_shards_partition_the_table_and_an_empty_one_has_every_column(corpus):
    whole = module.measure(corpus)
    parts = [module.measure(corpus, shard=(number, 3)) for number in (1, 2, 3)]
    assert min(len(part.f1_50) for part in parts) == 0
    assert all(list(part.columns()) == list(whole.columns()) for part in parts)
    np.testing.assert_array_equal(np.concatenate([part.f1_50 for part in parts]), whole.f1_50)
    assert list(module.results.Vowels(whole.csv, []).columns()) == list(whole.columns())


@pytest.mark.filterwarnings("ignore:.*too few to normalise")
def test_measure_resumes_from_its_journal(corpus):
    for number in range(60):
        for extension in ("wav", "TextGrid"):
            (corpus / f"bob/{number}.{extension}").symlink_to(f"one.{extension}")
    start = time.process_time()
    expected = module.measure(corpus)
    unresumed_seconds = time.process_time() - start
    journal = Path("run.journal")

    def interrupt_after_first_file(*_):
        if journal.exists() and b"ann/one.wav" in journal.read_bytes():
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise KeyboardInterrupt

    previous_handler = signal.signal(signal.SIGALRM, interrupt_after_first_file)
    signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
    try:
        with pytest.raises(KeyboardInterrupt):
            module.measure(corpus, journal=journal, threads=1)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous_handler)
    os.link(journal, "complete.journal")
    assert module.measure(corpus, journal=journal, threads=2) == expected
    assert not journal.exists()
    start = time.process_time()
    assert module.measure(corpus, journal="complete.journal") == expected
    assert time.process_time() - start < unresumed_seconds / 3


def test_a_journal_never_replaces_another_file(corpus):
    Path("notes.txt").write_text("notes")
    with pytest.raises(module.Error, match="not a journal"):
        module.measure(corpus, journal="notes.txt")
    assert Path("notes.txt").read_text() == "notes"


def test_live_tracking_is_the_same_from_python_a_file_and_a_pipe(glottis, vowel, build):
    sf.write("vowel.wav", vowel, 16000, "PCM_16")
    samples = sf.read("vowel.wav", dtype="int16")[0]
    tracker = module.LiveTracker(16000)
    parts = [tracker.push(block) for block in np.array_split(samples, 7)] + [tracker.finish()]
    table = glottis("formants", "--live", "vowel.wav").stdout
    expected = [float(row["f2"] or "nan") for row in parse_csv(table)]
    assert np.allclose(
        np.concatenate([part.frequencies[:, 1] for part in parts]),
        expected,
        atol=0.051,
        equal_nan=True,
    )

    Path("both").mkdir()
    for name in "ab":
        sf.write(f"both/{name}.wav", samples, 16000)
    two_file_table = parse_csv(glottis("formants", "--live", "both").stdout)
    assert [row["f2"] for row in two_file_table] == 2 * [row["f2"] for row in parse_csv(table)]

    # A recorder does not know the length that it writes in its header.
    header = Path("vowel.wav").read_bytes()[:40] + b"\x00\xf0\xff\x7f"
    for options, start in (([], header), (["--rate", "16000"], b"")):
        command = [build / "glottis", "formants", "--live", "-", *options]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        ) as live:
            live.stdin.write(start + samples[:1600].tobytes())
            first_lines = b"".join(
                live.stdout.readline() for _ in range(6)
            )  # Before there is any more.
            remaining_lines = live.communicate(samples[1600:].tobytes())[0]
        assert (first_lines + remaining_lines).decode() == table.replace("vowel.wav", "stdin")


def test_tubes_control_and_resynthesis():
    tube = module.tube_resonances(8.75, [1, 8], lossy=False)
    assert tube.frequency == pytest.approx([783.65, 1216.35, 2783.65, 3216.35], abs=0.01)
    trace = module.control("i", "push")
    assert trace.frequencies[-1] == pytest.approx(trace.targets[-1], rel=0.01)
    higher = module.resynth(trace.sound, 16000, pitch_scale=1.5)
    assert np.nanmedian(module.pitch(higher, 16000).f0) == pytest.approx(180, abs=1)
