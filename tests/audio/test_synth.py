import subprocess
import sys

import numpy as np
import pytest

from audio_host.sheet import BEND, Curve
from audio_host.synth.params import PARAMS, WAVES
from audio_host.synth.presets import FAMILIES, PRESETS
from tests.audio.sound import RATE, SINE, decibels, during, loudness, pitch, play, spectrum, strip

OPEN = {"cutoff": 20_000, "resonance": 0, "slope": 0}
PHRASES = {
    "Bass": [(n / 2, 0.42, key, 100) for n, key in enumerate([36, 36, 43, 39, 36, 48, 41, 43])],
    "Lead": [(n / 2, 0.45, key, 100) for n, key in enumerate([67, 72, 75, 74, 72, 67, 70, 72])],
    "Pad": [(0, 4, key, 100) for key in (55, 60, 63)],
    "Pluck": [(n / 4, 0.2, (60, 67, 72, 75)[n % 4], 100) for n in range(16)],
    "Keys": [(n, 0.9, key, 100) for n in range(4) for key in (55, 60, 63)],
}
MATCHED = -25  # LUFS, about that of the factory bank's instruments


def loudness_of(name):
    return loudness(play(strip(notes=PHRASES[FAMILIES[name]], synth=PRESETS[name]), seconds=4)).integrated


def note(key=69, seconds=1, **params):
    return play(strip(notes=[(0, seconds, key, 100)], synth=params), seconds=seconds)


@pytest.mark.parametrize("name", PRESETS)
def test_presets_are_in_range_and_level_matched(name):
    known = {param.name: param for param in PARAMS}
    assert all(known[param].limit(value) == value for param, value in PRESETS[name].items())
    assert loudness_of(name) == pytest.approx(MATCHED, abs=0.5)


@pytest.mark.parametrize("wave", range(len(WAVES)), ids=WAVES)
@pytest.mark.parametrize("key", [28, 45, 69, 90, 108, 120])
def test_aliasing_is_below_minus_sixty(wave, key):
    hertz, levels = spectrum(during(note(key, 2, **OPEN, wave=wave), 0.2, 2))
    harmonic = hertz / (fundamental := 440 * 2 ** ((key - 69) / 12))
    assert levels[np.abs(harmonic - np.round(harmonic)) * fundamental > 5].max() < -70


def test_a_saw_keeps_its_top_octave():
    hertz, levels = spectrum(during(note(57, **OPEN), 0.2, 1))
    assert levels[np.abs(hertz - 220 * 60) < 20].max() == pytest.approx(-20 * np.log10(60), abs=1)


def test_unison_detunes_and_widens_without_getting_louder():
    one, many = note(81, 4, **SINE), note(81, 4, **SINE, unison=7, detune=50, width=100)
    hertz, levels = spectrum(many)
    cents = 1200 * np.log2(hertz[levels > -20] / 880)
    assert (cents.min(), cents.max()) == pytest.approx((-50, 50), abs=2)
    assert decibels(many) == pytest.approx(decibels(one), abs=0.5)
    assert np.corrcoef(many.T)[0, 1] < 0.7


def test_sub_second_oscillator_and_noise():
    hertz, levels = spectrum(note(**SINE, sub=50, wave2=4, wave2_level=25, wave2_tune=12))
    assert [levels[np.abs(hertz - at) < 5].max() for at in (220, 880)] == pytest.approx([-6, -12], abs=0.3)
    hertz, levels = spectrum(note(**SINE, noise=100))
    assert np.median(levels[hertz > 2000]) > -60


@pytest.mark.parametrize(("slope", "fall"), [(0, -24.1), (1, -48.2)])
def test_the_filter_has_its_slope_and_its_envelope(slope, fall):
    shut = SINE | {"cutoff": 110, "key_track": 0, "slope": slope}
    assert decibels(during(note(**shut), 0.5, 1)) - decibels(note(**SINE)) == pytest.approx(fall, abs=0.3)
    swept = note(**shut, sweep=6, filter_decay=500)
    assert decibels(during(swept, 0.02, 0.1)) - decibels(during(swept, 0.7, 1)) == pytest.approx(-fall, abs=1)


def test_decay_and_release_are_times_to_fall_sixty_decibels():
    audio = play(
        strip(notes=[(0, 1, 81, 100)], synth=SINE | {"decay": 1000, "sustain": 10, "release": 600}), seconds=1.4
    )
    found = [decibels(during(audio, at - 0.005, at + 0.005)) - decibels(note(81, **SINE)) for at in (0.2, 0.8, 1.3)]
    assert found == pytest.approx([-12, -20, -50], abs=0.6)


def test_the_lfo_moves_pitch_and_level():
    audio = note(81, **SINE, lfo_rate=0.25, lfo_pitch=200, lfo_level=6)
    assert pitch(during(audio, 0.47, 0.53)) == pytest.approx(82, abs=0.03)
    assert decibels(during(audio, 0.47, 0.53)) - decibels(note(81, **SINE)) == pytest.approx(3, abs=0.2)


def test_mono_glides_between_overlapping_notes_without_a_new_attack():
    notes = [(0, 0.6, 69, 100), (0.5, 1.5, 81, 100)]
    audio = play(strip(notes=notes, synth=SINE | {"voices": 1, "glide": 600, "attack": 300}), seconds=2)
    assert pitch(during(audio, 0.69, 0.71)) == pytest.approx(81 - 12 / np.e, abs=0.2)
    assert pitch(during(audio, 1.8, 2)) == pytest.approx(81, abs=0.03)
    assert decibels(during(audio, 0.5, 0.55)) == pytest.approx(decibels(during(audio, 0.4, 0.5)), abs=0.3)


def test_bend_and_automation_reach_a_sounding_note():
    fading = Curve(ticks=[0, RATE], values=[0, -20])
    audio = play(
        strip(notes=[(0, 2, 69, 100)], controls=[(0.5, BEND, 4096)], synth=SINE | {"level": fading}), seconds=2
    )
    assert pitch(during(audio, 1, 2)) == pytest.approx(70, abs=0.005)
    assert decibels(during(audio, 1.2, 2)) - decibels(note(**SINE)) == pytest.approx(-20, abs=0.1)


def test_threads_that_start_at_once_share_one_set_of_tables():
    program = """
from concurrent.futures import ThreadPoolExecutor
from audio_host.synth.waves import synth_preset
assert len(set(ThreadPoolExecutor(8).map(synth_preset, [48000] * 8))) == 1
"""
    subprocess.run([sys.executable, "-c", program], check=True)
