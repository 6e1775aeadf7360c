from itertools import count

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from audio_host.engine import Engine
from audio_host.errors import SoundError
from audio_host.library import Library
from audio_host.sheet import BEND, KEY_PRESSURE, PRESSURE
from audio_host.soundfont import generators as gen
from audio_host.voices.pool import MAX_VOICES
from tests.audio.sound import RATE, decibels, during, pitch, play, sheet, spectrum, strip, tone, write_bank

A4 = [(0, 1, 69, 127)]
FULL = [(0, 7, 127)]


@pytest.fixture
def bank(tmp_path):
    names = count()
    return lambda *zones, **options: write_bank(tmp_path / f"{next(names)}.sf2", *zones, **options)


def level(bank, start=0.2, end=0.4, notes=A4, controls=(), side=slice(None)):
    return decibels(
        during(play(strip(notes=notes, controls=[*FULL, *controls]), seconds=end, bank=bank), start, end)[:, side]
    )


def timecents(seconds):
    return round(1200 * np.log2(seconds))


def rpn(number, coarse, fine=0):
    return [(0, 101, 0), (0, 100, number), (0, 6, coarse), (0, 38, fine)]


@pytest.mark.parametrize("frame", [0, 1, 37, 63, 64, 1001])
def test_a_note_starts_on_its_exact_sample_and_sounds_the_same_anywhere(bank, frame):
    square = bank(sample=np.full(4000, 9000))
    early, late = (play(strip(notes=[(at / RATE, 0.05, 69, 100)]), seconds=0.2, bank=square) for at in (0, frame))
    assert np.flatnonzero(late[:, 0])[0] == frame
    assert np.allclose(late[frame : frame + 4000], early[:4000], atol=1e-7)


@pytest.mark.parametrize(
    ("key", "controls", "expected"),
    [
        (40, [], 40),
        (100, [], 100),
        (69, [(0, BEND, 8191)], 70.99),  # 199.98 cents, cut to whole ones
        (69, [(0.1, BEND, -4096)], 68),
        (69, [*rpn(0, 12), (0, BEND, -8192)], 57),
        (69, [*rpn(0, 3, 50), (0, BEND, 4096)], 70.75),
        (69, rpn(1, 96), 69.5),
        (69, rpn(2, 59), 64),
        (69, [(0, 99, 0), (0, 98, 0), (0, 6, 24), (0, BEND, 4096)], 70),
        (69, [(0, BEND, 4096), (0.1, 121, 0)], 69),
    ],
)
def test_pitch_is_right_under_bend_and_tuning(bank, key, controls, expected):
    audio = play(strip(notes=[(0, 1, key, 100)], controls=controls), bank=bank())
    assert pitch(during(audio, 0.2, 1)) == pytest.approx(expected, abs=0.005)


def test_tuning_generators_add_up_across_preset_and_instrument(bank):
    tuned = bank({gen.ROOT_KEY: 60, gen.SCALE_TUNING: 50, gen.FINE_TUNE: 25}, preset={gen.COARSE_TUNE: -3})
    assert pitch(play(strip(notes=[(0, 1, 72, 100)]), bank=tuned)) == pytest.approx(69 + 6 + 0.25 - 3, abs=0.005)


def test_interpolation_and_the_loop_add_nothing_audible(bank):
    hertz, levels = spectrum(during(play(strip(notes=[(0, 1, 76, 100)]), bank=bank()), 0.1, 1))
    assert levels[np.abs(hertz - 659.26) > 20].max() < -85


@pytest.mark.parametrize(
    ("notes", "controls", "change"),
    [([(0, 1, 69, 64)], [], -11.9), (A4, [(0.1, 7, 64)], -11.9), (A4, [(0.1, 11, 32)], -23.9)],
)
def test_velocity_volume_and_expression_follow_the_square_law(bank, notes, controls, change):
    assert level(bank(), notes=notes, controls=controls) - level(bank()) == pytest.approx(change, abs=0.1)


def test_pan_keeps_the_power(bank):
    centre = level(bank(), side=0)
    assert level(bank(), side=1) == pytest.approx(centre, abs=0.01)
    assert level(bank(), controls=[(0, 10, 0)], side=0) == pytest.approx(centre + 3.01, abs=0.02)
    assert level(bank({gen.PAN: 500}), side=0) < -120


def test_the_volume_envelope_has_its_six_stages(bank):
    stages = dict(
        zip(
            range(gen.VOL_ENV, gen.VOL_ENV + 6),
            [*map(timecents, (0.2, 0.2, 0.2, 0.96)), 250, timecents(0.96)],
            strict=True,
        )
    )
    audio = play(strip(notes=[(0, 1.2, 69, 127)], controls=FULL), seconds=2.2, bank=bank(stages))
    full = level(bank())
    found = [decibels(during(audio, at - 0.0125, at + 0.0125)) - full for at in (0.3, 0.5, 0.7, 1.1, 1.4)]
    assert found == pytest.approx([-6, 0, -10, -24, -44], abs=0.5)
    assert not during(audio, 0, 0.195).any()
    assert not during(audio, 2, 2.2).any()


def test_the_filter_cuts_and_resonates(bank):
    cutoff = round(1200 * np.log2(440 / 8.176))
    assert level(bank({gen.CUTOFF: cutoff})) - level(bank()) == pytest.approx(-3, abs=0.1)
    assert level(bank({gen.CUTOFF: cutoff - 2400})) - level(bank()) == pytest.approx(-24.1, abs=0.2)
    assert level(bank({gen.CUTOFF: cutoff, gen.RESONANCE: 200})) - level(bank()) == pytest.approx(20 / 2 - 3, abs=0.1)


def test_the_modulation_envelope_and_both_lfos_move_the_pitch(bank):
    slow = round(1200 * np.log2(0.25 / 8.176))  # a triangle that peaks after a second
    for zone, expected in (
        ({gen.MOD_ENV_TO_PITCH: 1200, gen.MOD_ENV + gen.SUSTAIN: 500}, 75),
        ({gen.VIB_LFO: 0, gen.VIB_LFO_TO_PITCH: 400}, 69),
        ({gen.VIB_LFO + 1: slow, gen.VIB_LFO_TO_PITCH: 400}, 71),
        ({gen.MOD_LFO + 1: slow, gen.MOD_LFO_TO_PITCH: -400}, 67),
    ):
        assert pitch(during(play(strip(notes=A4), bank=bank(zone)), 0.47, 0.53)) == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize("lane", [1, PRESSURE])
def test_the_wheel_and_pressure_bring_in_vibrato(bank, lane):
    slow = bank({gen.VIB_LFO + 1: round(1200 * np.log2(0.25 / 8.176))})
    audio = play(strip(notes=A4, controls=[(0, lane, 127)]), bank=slow)
    assert pitch(during(audio, 0.77, 0.83)) == pytest.approx(69.4, abs=0.02)


def test_a_bank_can_add_modulators_and_switch_off_the_default_ones(bank):
    no_velocity = (gen.VELOCITY | gen.CONCAVE | gen.FALLING, gen.ATTENUATION, 0)
    own = bank(
        {
            "modulators": [
                no_velocity,
                (gen.CONTROLLER + 2, gen.ATTENUATION, 200),
                (gen.KEY_PRESSURE, gen.ATTENUATION, 60),
            ]
        }
    )
    full = level(bank())
    assert level(own, notes=[(0, 1, 69, 10)]) == pytest.approx(full, abs=0.01)
    assert level(own, controls=[(0.1, 2, 127), (0.1, KEY_PRESSURE + 69, 127)]) == pytest.approx(full - 26, abs=0.05)


def test_zones_split_by_key_and_velocity(bank):
    split = bank(
        {gen.KEYS: 69 << 8, gen.VELOCITIES: 64 << 8},
        {gen.KEYS: 69 << 8, gen.VELOCITIES: 127 << 8 | 65, gen.COARSE_TUNE: 5},
    )
    assert [round(pitch(play(strip(notes=[(0, 1, 69, v)]), bank=split))) for v in (64, 65)] == [69, 74]
    assert not play(strip(notes=[(0, 1, 70, 64)]), bank=split).any()


@pytest.mark.parametrize(("mode", "held", "after"), [(0, None, None), (1, 69, 69), (3, 69, 81)])
def test_loop_modes(bank, mode, held, after):
    sample = np.concatenate([tone(440, 0.05), tone(880, 0.4)]) * 30000
    audio = play(
        strip(notes=A4), seconds=1.3, bank=bank({gen.SAMPLE_MODE: mode, gen.VOL_ENV + gen.RELEASE: 3000}, sample=sample)
    )
    heard = [round(pitch(part)) if part.any() else None for part in (during(audio, 0.7, 0.9), during(audio, 1.1, 1.3))]
    assert heard == [held, after]


def test_an_exclusive_class_chokes(bank):
    hats = bank({gen.EXCLUSIVE_CLASS: 1})
    hertz, levels = spectrum(during(play(strip(notes=[*A4, (0.2, 1, 81, 127)]), bank=hats), 0.6, 1))
    assert levels[np.abs(hertz - 440) < 10].max() < -80


@pytest.mark.parametrize(
    ("controls", "is_held"),
    [
        ([(0, 64, 127)], True),
        ([(0, 64, 127), (0.25, 64, 0)], False),
        ([(0.2, 64, 127)], False),  # pressed just as the key comes up
        ([(0.1, 66, 127)], True),
        ([(0, 66, 127)], False),  # sostenuto catches only what is already down
        ([(0.1, 66, 127), (0.25, 66, 0)], False),
    ],
)
def test_pedals(bank, controls, is_held):
    assert (level(bank(), 0.4, 0.5, [(0, 0.2, 69, 127)], controls) > -40) == is_held


def test_a_track_that_runs_out_of_voices_takes_none_from_another(bank):
    flood = strip(1, [(n / 2000, 1, n % 100, 60) for n in range(900)], mute=True)
    layered, quiet = bank({}, {}, {}), strip(2, [(0, 1, 69, 5)])
    engine = Engine(sheet(flood, quiet), library=Library(default_bank=layered))
    together = engine.render(RATE // 2)
    assert MAX_VOICES - 40 < engine.voices <= MAX_VOICES + 3
    assert np.allclose(together, play(quiet, seconds=0.5, bank=layered), atol=1e-8)


def test_the_factory_bank_has_every_program_and_falls_back_from_a_missing_bank():
    for patch in [*range(128), 128 * 128, 128 * 128 + 25]:
        assert decibels(play(strip(notes=[(0, 0.5, 55, 110)], patch=patch), seconds=0.6)) > -75, patch
    assert np.array_equal(*(play(strip(notes=A4, patch=patch), seconds=0.1) for patch in (40, 99 * 128 + 40)))


@pytest.mark.parametrize(("damage", "cause"), [(lambda data: b"", "not an SF2"), (lambda data: data[:-60], "cut off")])
def test_a_damaged_bank_is_named(bank, damage, cause):
    path = bank()
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(SoundError, match=f"{path.name}.*{cause}"):
        play(strip(notes=A4), bank=path)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.dictionaries(st.integers(0, 64), st.integers(-32768, 32767), max_size=12),
    st.dictionaries(st.integers(1, 330), st.integers(0, 255), max_size=2),
    st.integers(0, 127),
)
def test_an_altered_bank_plays_finite_sound_or_is_refused(bank, generators, damage, key):
    path = bank(generators, sample=tone(440, 0.03) * 32767)
    data = bytearray(path.read_bytes())
    for from_the_end, byte in damage.items():
        data[-from_the_end] = byte
    path.write_bytes(data)
    try:
        engine = Engine(
            sheet(strip(notes=[(0, 0.05, key, 127)], controls=[(0.02, BEND, 8191)])), library=Library(default_bank=path)
        )
    except SoundError as error:
        assert path.name in str(error)
    else:
        engine.render(RATE // 10)
        assert np.isfinite(engine.pool.rows).all()
        assert engine.peaks[0] < 100


@pytest.mark.parametrize(
    "bad", [{"notes": [(0, 1, 200, 9)]}, {"controls": [(0, 999, 0)]}, {"controls": [(0, 7, 128)]}, {"output": 5}]
)
def test_no_index_reaches_a_kernel_unchecked(bad):
    with pytest.raises(SoundError):
        play(strip(**bad))
