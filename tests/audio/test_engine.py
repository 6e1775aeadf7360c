import hashlib

import av
import numba
import numpy as np
import pytest
import soundfile
from scipy import signal

from audio_host.cache import Cache
from audio_host.effects import EFFECTS
from audio_host.engine import Engine
from audio_host.errors import SoundError
from audio_host.library import Library
from audio_host.memory import floats
from audio_host.meters import Meters
from audio_host.offline import Job, render
from audio_host.processor import STEREO, Processor
from audio_host.sheet import BEND, AudioClip, Clock, Curve, File, Insert, Send
from audio_host.synth.presets import PRESETS
from audio_host.voices.notes import NOTE, NOTE_OFF
from tests.audio.sound import RATE, SINE, decibels, during, pitch, play, sheet, spectrum, strip, tone, write_bank

HELD = [(0, 20, 57, 100)]
MASTER = strip(0, inserts=[Insert(id=1, effect="limiter")])
ROOM = strip(-1, inserts=[Insert(id=2, effect="reverb", params={"mix": 100, "decay": 0.4})], output=0)


def sine(id=1, notes=HELD, **fields):
    return strip(id, notes, **{"synth": SINE} | fields)


def band(pad_key=60):
    random = np.random.default_rng(3)
    beats = [(n * 0.1373, 0.1, int(random.choice([36, 38, 42, 46])), 100) for n in range(14)]
    run = [(n * 0.0911, 0.3, int(random.integers(40, 90)), 90) for n in range(20)]
    sweep = Curve(ticks=[0, RATE], values=[300, 5000])
    return sheet(
        MASTER,
        ROOM,
        strip(1, beats, patch=128 * 128, output=0, inserts=[Insert(id=3, effect="saturation")]),
        strip(
            2,
            run,
            [(0.5, 64, 127), (0.7, BEND, 900), (1.5, 64, 0)],
            output=0,
            sends=[Send(to=-1)],
            pan=Curve(ticks=[0, RATE], values=[-1, 1]),
        ),
        strip(
            3,
            [(0.1, 1.5, pad_key, 99)],
            synth=PRESETS["Supersaw Lead"],
            output=0,
            inserts=[
                Insert(id=4, effect="compressor", sidechain=1),
                Insert(id=5, effect="filter", params={"cutoff": sweep}),
                Insert(id=6, effect="chorus"),
            ],
        ),
    )


def rendered(song, library, **options):
    return np.concatenate([block[0] for block in render(Job(song, 2 * RATE, **options), library)])


@pytest.fixture
def library(tmp_path):
    return Library(lambda hash: [(tmp_path / hash).read_bytes()], cache=Cache(tmp_path / "cache", 10**8))


def stored(tmp_path, path):
    hash = hashlib.sha256(path.read_bytes()).hexdigest()
    path.rename(tmp_path / hash)
    return File(hash=hash, name=path.name)


@pytest.mark.parametrize("block", [1, 37, 128, 1000])
def test_the_samples_are_the_same_at_any_block_size_live_or_not(block):
    whole, engine = Engine(band()).render(24_000), Engine(band(), live=True)
    engine.seek(0, playing=True)
    assert (
        np.abs(
            np.concatenate([engine.render(block) for _ in range(24_000 // block)]) - whole[: 24_000 // block * block]
        ).max()
        < 1e-6
    )


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_the_samples_are_the_same_with_any_threads_and_from_the_cache(library, threads):
    plain = rendered(band(), library, threads=1, cached=False)
    assert decibels(plain) > -40
    assert np.abs(plain[: 2 * RATE] - play(*band().strips.values(), seconds=2)).max() < 1e-6
    for _ in range(2):
        again = rendered(band(), library, threads=threads)
        assert abs(len(again) - len(plain)) < 64
        assert np.abs(again[: len(plain)] - plain[: len(again)]).max() < 1e-5
    assert len(list(library.cache.folder.iterdir())) == 3


def with_strip(song, id, **changes):
    return song.model_copy(update={"strips": song.strips | {id: song.strips[id].model_copy(update=changes)}})


@pytest.mark.parametrize(
    ("changed", "fresh"),
    [
        (with_strip(band(), 2, gain=-6, sends=[]), 0),
        (band(pad_key=62), 1),
        (with_strip(band(), 1, inserts=[]), 2),  # the pad listens to the drums
        (band().model_copy(update={"clock": Clock(quarter=24_000, ticks=[0, 2**31], seconds=[0, 2**31 / 50_000])}), 3),
    ],
)
def test_the_cache_renders_again_exactly_what_an_edit_changed(library, changed, fresh):
    rendered(band(), library)
    assert np.abs(rendered(changed, library)[:RATE] - rendered(changed, library, cached=False)[:RATE]).max() < 1e-5
    assert len(list(library.cache.folder.iterdir())) == 3 + fresh


def test_the_cache_knows_the_bank_and_keeps_its_limit(tmp_path):
    cache, song = Cache(tmp_path / "cache", 5_000_000), sheet(strip(notes=[(0, 2, 69, 100)]))
    for semitones in range(9):
        library = Library(default_bank=write_bank(tmp_path / f"{semitones}.sf2", {51: semitones}), cache=cache)
        assert round(pitch(rendered(song, library))) == 69 + semitones
        assert 0 < sum(path.stat().st_size for path in cache.folder.iterdir()) <= cache.limit


def test_a_cancelled_render_leaves_nothing_in_the_cache(library):
    blocks = render(Job(sheet(sine()), 20 * RATE), library)
    next(blocks)
    blocks.close()
    assert not list(library.cache.folder.iterdir())


def test_a_render_waits_for_a_late_echo_and_ends_a_stuck_pedal(library):
    echo = Insert(id=1, effect="delay", params={"time": 10, "feedback": 30})
    audio = rendered(sheet(sine(notes=[(1.8, 0.1, 69, 100)], inserts=[echo])), library)
    assert decibels(during(audio, 5.8, 5.9)) > -60
    stuck = rendered(sheet(sine(notes=[(0, 1, 69, 100)], controls=[(0, 64, 127)])), library)
    assert len(stuck) / RATE == pytest.approx(32, abs=0.4)
    assert not stuck[-1].any()


def test_gain_pan_mute_solo_and_sends():
    def level(*strips):
        return [round(decibels(side) - decibels(play(sine())), 1) if side.any() else None for side in play(*strips).T]

    bus, out = strip(-1, output=0), strip(0)
    assert level(sine(gain=-6)) == [-6, -6]
    assert level(sine(pan=-1)) == [3, None]
    assert level(sine(mute=True, output=0, sends=[Send(to=-1, pre_fader=True)]), bus, out) == [None, None]
    assert level(sine(gain=-96, output=0, sends=[Send(to=-1, gain=-3, pre_fader=True)]), bus, out) == [-3, -3]
    assert level(sine(gain=-6.02, output=0, sends=[Send(to=-1)]), bus, out) == [0, 0]
    assert level(sine(output=-1, solo=True), sine(2, output=-1), bus, out) == [0, 0]
    assert level(sine(output=-1), sine(2, output=0), strip(-1, output=0, solo=True), out) == [0, 0]


def test_a_routing_cycle_is_refused():
    with pytest.raises(SoundError, match="circle"):
        play(strip(-1, output=-2), strip(-2, sends=[Send(to=-1)]))


def test_paths_with_different_latency_arrive_together():
    slow = [Insert(id=n, effect="limiter") for n in (1, 2)]
    notes = [(0.1, 0.2, 81, 100)]
    mix = play(
        sine(1, notes, inserts=slow, output=0),
        sine(2, notes, output=0, sends=[Send(to=-1)]),
        strip(-1, inserts=slow[:1], output=0),
        strip(0),
    )
    assert np.abs(mix - 3 * play(sine(1, notes))).max() < 1e-6


def test_an_outside_processor_has_a_slot_and_cannot_spoil_the_mix(monkeypatch):
    @numba.cfunc("void(int64, int64, int64, int64)")
    def half_broken(params, state, audio, other):
        sound = floats(audio, STEREO)
        sound[:64] *= 0.5
        sound[64:] = np.nan

    monkeypatch.setitem(EFFECTS, "outside", Processor("outside", half_broken.address))
    audio = play(sine(inserts=[Insert(id=1, effect="outside"), Insert(id=2, effect="limiter")]))
    assert np.allclose(audio[:, 0], play(sine())[:, 0] / 2)
    assert not audio[:, 1].any()


def live(*strips, at=0.0, playing=True, library=None):
    engine = Engine(sheet(*strips), live=True, library=library)
    engine.seek(at * RATE, playing)
    return engine


def seconds_of(engine, seconds):
    return np.concatenate([engine.render(512) for _ in range(round(seconds * RATE / 512))])


def clicks(audio):
    """The highest peak above 4 kHz, in dB under the sound's own. A cut in these low tones gives about -10."""
    highs = signal.sosfilt(signal.butter(6, 4000, "high", fs=RATE, output="sos"), audio, axis=0)
    return 20 * np.log10(np.abs(highs[2000:]).max() / np.abs(audio).max())


BASE = {
    "output": 0,
    "synth": SINE | {"attack": 10},
    "inserts": [
        Insert(id=5, effect="eq", params={"low_gain": 9}),
        Insert(id=6, effect="saturation", params={"drive": 0}),
    ],
}
EDITS = {
    "mute": {"mute": True},
    "gain": {"gain": -20},
    "pan": {"pan": 1},
    "bypass": {"inserts": [insert.model_copy(update={"bypass": True}) for insert in BASE["inserts"]]},
    "parameter": {"inserts": [Insert(id=5, effect="eq", params={"low_gain": -12, "low_cut": 400}), BASE["inserts"][1]]},
    "reorder": {"inserts": BASE["inserts"][::-1]},
    "remove effects": {"inserts": []},
    **{f"add {name}": {"inserts": [*BASE["inserts"], Insert(id=7, effect=name)]} for name in EFFECTS},
    "send": {"sends": [Send(to=-1, pre_fader=True)]},
    "route": {"output": -1},
    "delete the note": {"notes": []},
    "transpose": {"notes": [(0, 20, 50, 100)]},
    "wave": {"synth": SINE | {"wave": 5}},
    "synth level": {"synth": SINE | {"level": -20}},
}


@pytest.mark.parametrize("name", [*EDITS, "remove the track"])
def test_no_edit_clicks_either_way(name):
    before = [MASTER, ROOM, sine(**BASE)]
    after = [MASTER, ROOM, *([sine(**BASE | EDITS[name])] if name in EDITS else [])]
    engine = live(*before)
    parts = [seconds_of(engine, 0.31)]
    for strips in (after, before):
        engine.load(sheet(*strips))
        parts.append(seconds_of(engine, 0.53))
    assert np.abs(np.concatenate(parts) - seconds_of(live(*before), 2)[: sum(map(len, parts))]).max() > 1e-4
    assert clicks(np.concatenate(parts)) < -50
    assert decibels(parts[2][-5000:]) == pytest.approx(decibels(parts[0][-5000:]), abs=0.5)


def test_the_click_measure_hears_a_cut():
    assert clicks(np.concatenate([tone(220, 0.301), np.zeros(999)])) > -20


def test_an_edit_while_playing_is_heard_at_once_and_restarts_nothing_else():
    slow = SINE | {"attack": 400}
    engine = live(sine(synth=slow))
    steady = decibels(seconds_of(engine, 1)[-9000:])
    engine.load(sheet(sine(notes=[*HELD, (5, 1, 70, 100)], synth=slow)))
    assert decibels(seconds_of(engine, 0.1)) == pytest.approx(steady, abs=0.2)
    engine.load(sheet(sine(notes=[(0, 20, 64, 100)])))
    assert round(pitch(seconds_of(engine, 0.3)[-8000:])) == 64
    engine.load(sheet(sine(notes=[(0, 1.6, 64, 100)])))
    seconds_of(engine, 0.6)
    assert engine.voices == 0


def test_a_seek_chases_notes_and_controllers():
    audio = seconds_of(live(sine(controls=[(1, BEND, 4096), (2, 7, 50), (9, 7, 0)]), at=5), 0.5)
    assert pitch(audio) == pytest.approx(58, abs=0.02)
    assert decibels(audio) - decibels(play(sine())) == pytest.approx(-12, abs=0.2)


def test_a_loop_is_exact_and_leaves_no_note_or_pedal_stuck():
    part = sine(
        notes=[(0.1, 0.05, 81, 100), (0.3, 9, 60, 100)], controls=[(0.25, 64, 127)], synth=SINE | {"release": 10}
    )
    engine = live(part)
    engine.set_loop((1000, 20_001))
    audio = seconds_of(engine, 2)
    assert np.allclose(audio[4800:12_000], audio[4800 + 3 * 19_001 : 12_000 + 3 * 19_001], atol=1e-6)


def test_a_new_tempo_keeps_the_place_in_the_song():
    engine = live(sine())
    seconds_of(engine, 1)
    tick = engine.tick
    engine.load(
        sheet(sine()).model_copy(update={"clock": Clock(quarter=24_000, ticks=[0, 2**31], seconds=[0, 2**31 / 24_000])})
    )
    engine.render(6400)
    assert engine.tick == pytest.approx(tick + 3200, abs=1)


def test_live_notes_sound_while_stopped_and_meters_read_them():
    engine = live(sine(), playing=False)
    assert not seconds_of(engine, 0.1).any()
    meters = Meters(engine)
    engine.send(1, NOTE, 69, 100)
    for _ in range(40):
        audio = seconds_of(engine, 0.05)
        [(_, peak, rms, *_)] = meters.read()["strips"]
    assert round(pitch(audio)) == 69
    assert (peak, rms) == pytest.approx((audio.max(), audio.max() / np.sqrt(2)), rel=0.02)
    engine.send(1, NOTE_OFF, 69, 0)
    seconds_of(engine, 0.5)
    assert engine.voices == 0


@pytest.mark.parametrize(
    ("name", "codec", "rate"),
    [
        ("a.wav", "pcm_s24le", 44_100),
        ("a.flac", "flac", 96_000),
        ("a.mp3", "mp3", 44_100),
        ("a.m4a", "aac", 44_100),
        ("b.m4a", "alac", 22_050),
    ],
)
def test_audio_clips_are_decoded_resampled_and_placed(tmp_path, library, name, codec, rate):
    wave = (0.5 * np.sin(2 * np.pi * np.repeat([440, 880], rate) * np.arange(2 * rate) / rate)).astype(np.float32)
    with av.open(tmp_path / name, "w") as container:
        container.metadata["title"] = "夜曲".encode("gbk").decode(errors="surrogateescape")
        stream = container.add_stream(codec, rate, layout="mono")
        frame = av.AudioFrame.from_ndarray(wave[None], "flt", "mono")
        frame.rate, frame.pts = rate, 0
        container.mux([*stream.encode(frame), *stream.encode(None)])
    clip = AudioClip(
        file=stored(tmp_path, tmp_path / name), start=10_007, end=10_007 + RATE, offset=0.5, gain=-6, fade_out=0.2
    )
    audio = rendered(sheet(strip(clips=[clip])), library)[10_007 - 1 :]
    assert not audio[0].any()
    assert [round(pitch(during(audio, at, at + 0.1)), 1) for at in (0.39, 0.51)] == [69, 81]
    assert decibels(during(audio, 0.1, 0.4)) == pytest.approx(-15, abs=0.5)
    assert decibels(during(audio, 0.89, 0.91)) == pytest.approx(-18, abs=0.6)
    assert not audio[RATE + 1 :].any()
    hertz, levels = spectrum(during(audio, 0.1, 0.4))
    assert levels[hertz > 2000].max() < -60


def test_a_split_clip_plays_seamlessly_and_a_loop_does_not_click(tmp_path, library):
    soundfile.write(tmp_path / "a.wav", tone(220, 2), RATE, "FLOAT")
    file = stored(tmp_path, tmp_path / "a.wav")
    halves = [
        AudioClip(file=file, start=0, end=30_011),
        AudioClip(file=file, start=30_011, end=2 * RATE, offset=30_011 / RATE),
    ]
    assert np.allclose(rendered(sheet(strip(clips=halves)), library)[: 2 * RATE, 0], tone(220, 2), atol=1e-6)
    engine = live(strip(clips=halves), library=library)
    engine.set_loop((1050, 9100))
    assert clicks(seconds_of(engine, 1)) < -40


@pytest.mark.parametrize(("content", "message"), [(None, "missing"), (b"other", "changed"), (b"RIFF" * 99, "damaged")])
def test_a_bad_file_is_named_and_the_rest_plays_on(tmp_path, library, content, message):
    file = File(hash=hashlib.sha256(b"RIFF" * 99).hexdigest(), name="take 3.wav")
    if content:
        (tmp_path / file.hash).write_bytes(content)
    song = sheet(sine(), strip(2, clips=[AudioClip(file=file, start=0, end=RATE)]))
    with pytest.raises(SoundError, match=f"take 3.wav .*{message}"):
        rendered(song, library)
    engine = live(sine(), library=library)
    assert message in engine.load(song)[0]
    assert round(pitch(seconds_of(engine, 0.3))) == 57


def test_a_note_tried_while_paused_under_the_pedal_ends():
    engine = Engine(sheet(strip(1, HELD, controls=[(0, 64, 127)], synth=SINE)), live=True)
    engine.seek(engine.current.sheet.clock.quarter, False)
    engine.send(1, NOTE, 67, 96, 0.3)
    assert np.abs(engine.render(3 * RATE)).max() > 0.01
    assert not engine.voices
