import re
import shutil
import subprocess

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import signal

from audio_host.effects import EFFECTS
from tests.audio.sound import RATE, decibels, during, impulse, loudness, spectrum, stereo, through, tone

HERTZ = np.geomspace(20, 20_000, 120)
NOISE = np.random.default_rng(1).normal(0, 0.1, (3 * RATE, 2))


def curve(name, **values):
    return 20 * np.log10(np.abs(signal.freqz(through(name, impulse(2), **values)[:, 0], worN=HERTZ, fs=RATE)[1]))


def analogue(numerator, denominator, hertz):
    s = 1j * np.tan(np.pi * HERTZ / RATE) / np.tan(np.pi * hertz / RATE)
    return 20 * np.log10(np.abs(np.polyval(numerator, s) / np.polyval(denominator, s)))


def butterworth(order, hertz, kind):
    return 20 * np.log10(
        np.abs(signal.sosfreqz(signal.butter(order, hertz, kind, fs=RATE, output="sos"), HERTZ, fs=RATE)[1])
    )


def test_a_flat_eq_changes_no_sample():
    assert np.array_equal(through("eq", NOISE), NOISE.astype(np.float32))


def test_the_eq_matches_its_curves():
    def bell(hertz, gain, q):
        return analogue([1, 10 ** (gain / 40) / q, 1], [1, 10 ** (-gain / 40) / q, 1], hertz)

    def shelf(hertz, gain, order):
        a = 10 ** (gain / 40)
        return gain / 2 + analogue([1, np.sqrt(2 * a), a][::order], [a, np.sqrt(2 * a), 1][::order], hertz)

    found = curve(
        "eq", low_cut=25, low_freq=90, low_gain=6, band1_freq=40, band1_gain=-9, band1_q=8, band2_freq=1200,
        band2_gain=12, band2_q=0.5, band3_freq=9000, band3_gain=-4, high_freq=5000, high_gain=-7, high_cut=16_000,
    )  # fmt: skip
    cuts = butterworth(2, 25, "high") + butterworth(2, 16_000, "low")
    expected = cuts + shelf(90, 6, 1) + bell(40, -9, 8) + bell(1200, 12, 0.5) + bell(9000, -4, 1) + shelf(5000, -7, -1)
    assert found == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"type": 0}, butterworth(2, 800, "low")),
        ({"type": 1, "slope": 1}, butterworth(4, 800, "high")),
        ({"type": 0, "resonance": 50}, analogue([1], [1, np.sqrt(2) / 4, 1], 800)),
        ({"type": 2}, analogue([np.sqrt(2), 0], [1, np.sqrt(2), 1], 800)),
        ({"type": 3}, analogue([1, 0, 1], [1, np.sqrt(2), 1], 800)),
    ],
)
def test_the_filter_matches_its_curves(values, expected):
    assert curve("filter", cutoff=800, **values)[expected > -70] == pytest.approx(expected[expected > -70], abs=0.1)


@pytest.mark.parametrize(("level", "expected"), [(-30, -30), (-20, -20.56), (-8, -17), (0, -15)])
def test_the_compressor_follows_its_curve(level, expected):
    audio = through("compressor", tone(3000, level=10 ** (level / 20)), threshold=-20, ratio=4, knee=6, makeup=2)
    assert decibels(during(audio, 0.5, 1)) + 3.01 - 2 == pytest.approx(expected, abs=0.1)


def test_the_compressor_keeps_its_times_and_follows_a_sidechain():
    key = np.concatenate([tone(3000, 0.5, 1), np.zeros(RATE)])
    gain = 20 * np.log10(
        through("compressor", np.ones(len(key)), key, threshold=-20, ratio=2, knee=0, attack=20, release=300)[:, 0]
    )
    assert [gain[round(at * RATE)] for at in (0.02, 0.49, 0.82)] == pytest.approx([-6.32, -10, -3.68], abs=0.15)


def test_the_compressor_leaves_a_bass_note_clean():
    hertz, levels = spectrum(during(through("compressor", tone(55, 2), threshold=-24, ratio=4), 1, 2))
    assert levels[hertz > 70].max() < -50


def test_echoes_follow_the_tempo_and_bounce():
    clear = {"low_cut": 10, "high_cut": 20_000, "mix": 100, "feedback": 50}
    echoes = through("delay", impulse(2), bpm=90, time=6, **clear)[:, 0]
    assert np.flatnonzero(echoes).tolist() == [24_000, 48_000, 72_000]
    assert echoes[echoes != 0] == pytest.approx([1, 0.5, 0.25])
    bounced = through("delay", impulse(2), time=7, spread=1, **clear)
    assert [np.flatnonzero(side).tolist() for side in bounced.T] == [[24_000, 72_000], [48_000]]


def test_the_chorus_widens_at_the_same_level_and_stays_clean():
    audio = through("chorus", NOISE[:, 0], mix=50)
    assert decibels(audio) == pytest.approx(decibels(NOISE), abs=1)
    assert 0.3 < np.corrcoef(audio.T)[0, 1] < 0.8
    hertz, levels = spectrum(during(through("chorus", tone(1000, 3), depth=100, rate=2), 0.5, 3))
    assert levels[np.abs(hertz - 1000) > 300].max() < -65
    assert levels[np.abs(hertz - 1020) < 3].max() > -40


def test_saturation_adds_harmonics_and_no_aliases():
    hertz, levels = spectrum(through("saturation", tone(4700), drive=18, warmth=50)[5000:])
    assert min(levels[np.abs(hertz - 4700 * n) < 9].max() for n in (2, 3)) > -30
    assert levels[(np.abs(hertz / 4700 - np.round(hertz / 4700)) > 0.01) & (hertz < 20_000)].max() < -70


def test_saturation_is_flat_and_in_time_with_its_dry_part():
    quiet = through("saturation", np.pad(impulse(1), (100, 0)) * 1e-2, drive=0, warmth=0, mix=50)[:, 0] * 1e2
    assert 20 * np.log10(np.abs(signal.freqz(quiet, worN=HERTZ, fs=RATE)[1])) == pytest.approx(0, abs=0.25)


def tail(seconds, **values):
    return through(
        "reverb", impulse(seconds), **{"mix": 100, "low_cut": 10, "high_cut": 20_000, "predelay": 0} | values
    )


def decay_time(response, hertz):
    band = signal.sosfilt(signal.butter(3, [hertz / 1.4, hertz * 1.4], "band", fs=RATE, output="sos"), response, axis=0)
    energy = np.cumsum((band**2).sum(1)[::-1])[::-1]
    start, end = (np.argmax(energy < energy[0] * 10 ** (-drop / 10)) for drop in (5, 35))
    return 2 * (end - start) / RATE


def echo_density(response, at):
    """Abel and Huang's measure: 1 for Gaussian noise, near 0 for separate echoes."""
    window = during(response, at - 0.01, at + 0.01)[:, 0]
    return np.mean(np.abs(window) > window.std()) / 0.3173


@pytest.mark.parametrize(("decay", "size"), [(0.6, 20), (2, 60), (6, 100)])
def test_the_reverb_decays_as_set_and_sooner_in_the_highs(decay, size):
    response = tail(1.2 * decay, decay=decay, size=size, damping=60)
    assert decay_time(response, 500) == pytest.approx(decay, rel=0.08)
    assert decay_time(response, 10_000) < 0.65 * decay


def test_the_reverb_is_as_dense_as_set():
    dense, sparse = tail(1, density=100), tail(1, density=0)
    assert min(echo_density(dense, at) for at in (0.02, 0.03, 0.08, 0.12, 0.3, 0.8)) > 0.8
    assert echo_density(sparse, 0.03) < 0.3 < echo_density(tail(1, density=50), 0.03)


def test_the_reverb_is_wide_even_and_does_not_ring():
    response = tail(2, damping=0)
    assert abs(np.corrcoef(response.T)[0, 1]) < 0.1
    assert decibels(response[:, 0]) == pytest.approx(decibels(response[:, 1]), abs=0.5)
    hertz, power = signal.welch(during(response, 0.4, 1.6)[:, 0] * np.geomspace(1, 10**1.8, 57_600), RATE, nperseg=4096)
    middle = 10 * np.log10(power[(hertz > 200) & (hertz < 5000)])
    assert middle.max() - np.median(middle) < 7
    assert np.flatnonzero(np.abs(tail(1, predelay=100)[:, 0]) > 1e-5)[0] / RATE == pytest.approx(0.1, abs=0.01)


LOUD = {
    "noise": signal.sosfilt(signal.butter(8, 18_000, fs=RATE, output="sos"), NOISE * 30, axis=0),
    "between samples": 2 * np.sin(np.pi / 2 * np.arange(RATE) + np.pi / 4) * np.hanning(RATE),
    "bursts": np.pad(tone(70, 2, 8) * (tone(3, 2) > 0.4) + tone(5000, 2, 0.7), 500),
}


@pytest.mark.parametrize("name", LOUD)
@pytest.mark.parametrize("ceiling", [-1, -6])
def test_the_limiter_holds_its_ceiling_between_samples(name, ceiling):
    audio = through("limiter", np.pad(stereo(LOUD[name]), ((500, 500), (0, 0))), ceiling=ceiling)
    peak = 20 * np.log10(np.abs(signal.resample(audio, 16 * len(audio))).max())
    assert ceiling - 0.4 < peak <= ceiling


def test_the_limiter_passes_quiet_sound_untouched_and_limits_bass_cleanly():
    assert np.array_equal(through("limiter", NOISE), NOISE.astype(np.float32))
    hertz, levels = spectrum(during(through("limiter", tone(40, 3), gain=15), 1, 3))
    assert levels[hertz > 60].max() < -60


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg, the reference for loudness, is not installed")
@pytest.mark.parametrize("rate", [44_100, 48_000])
def test_loudness_agrees_with_ffmpeg(tmp_path, rate):
    music = signal.lfilter([1], [1, -0.9], NOISE, axis=0) * 0.3 + stereo(tone(50, 3, 0.2))
    audio = np.concatenate([music, music * 0.02, np.zeros((rate, 2)), music * 0.5])
    soundfile.write(tmp_path / "in.wav", audio, rate, "FLOAT")
    command = [
        "ffmpeg",
        "-i",
        tmp_path / "in.wav",
        "-af",
        "ebur128=peak=true:metadata=1,ametadata=print",
        "-f",
        "null",
        "-",
    ]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    meter = loudness(audio, rate)
    assert meter.integrated == pytest.approx(float(re.findall(r"r128\.I=(\S+)", report)[-1]), abs=0.05)
    assert meter.true_peak == pytest.approx(float(re.findall(r"Peak: +(\S+)", report)[-1]), abs=0.15)


@pytest.mark.parametrize("name", EFFECTS)
@settings(max_examples=25)
@given(st.data(), st.sampled_from([8000, 44_100, 192_000]))
def test_any_setting_gives_finite_sound(name, data, rate):
    values = {
        p.name: data.draw(st.sampled_from([p.low, p.default, p.high]), label=p.name) for p in EFFECTS[name].params
    }
    audio = through(name, NOISE[:12_000] * 10, bpm=data.draw(st.sampled_from([1, 2000])), sample_rate=rate, **values)
    assert np.abs(audio).max() < 1e6
