import hashlib
import os
import signal
from dataclasses import replace

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from audio_host import offline
from audio_host.cache import Cache
from audio_host.engine import Engine
from audio_host.errors import SoundError
from audio_host.library import Library
from audio_host.plugins import scanning
from audio_host.plugins.keys import Keys
from audio_host.plugins.packets import LET_GO, NOTE
from audio_host.plugins.rack import Allowed
from audio_host.sheet import METRONOME, Curve, File, Insert, Plugin, Strip
from tests.audio.sound import RATE, SINE, decibels, during, pitch, sheet, strip
from tests.hosts import INSTRUMENTS, needs_plugins
from tests.servers import until

NEKOBI, LIMITER = Plugin(format="vst3", name="Nekobi"), Plugin(format="vst3", name="ZaMaximX2")


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugins")
    (folder / "Broken.vst3").write_text("not a plugin")
    (folder / "Old.so").write_text("")
    cache = Cache(folder / "cache", 0)
    list(scanning.scan(cache, [str(folder), str(INSTRUMENTS)]))
    return Library(cache=cache, allowed=Allowed(scanning.plugins_in(scanning.scanned(cache))))


def render(library, *strips, seconds=1, **job):
    blocks = offline.render(offline.Job(sheet(*strips), seconds * RATE, **job), library)
    return np.concatenate([block[0] for block in blocks])


def bass(notes=((0.1, 0.4, 45, 90),), plugin=NEKOBI, synth=None, **fields):
    return strip(notes=notes, plugin=plugin, synth=synth or {}, **fields)


def limited(id=2, **params):
    return strip(
        id, [(0, 9, 69, 100)], synth=SINE, inserts=[Insert(id=1, effect="plugin", plugin=LIMITER, params=params)]
    )


@needs_plugins
def test_a_scan_lists_failures_and_opens_only_what_is_new(library, monkeypatch):
    found = {os.path.basename(path): file for path, file in scanning.scanned(library.cache).items()}  # noqa: PTH119
    assert "VST2" in found["Old.so"]["error"] and found["Broken.vst3"]["error"]
    (nekobi,) = found["Nekobi.vst3"]["plugins"]
    assert nekobi["is_instrument"] and nekobi["params"][0]["marks"] == ["Square", "Triangle"]
    opened = []
    monkeypatch.setattr(scanning, "_look_into", lambda path: opened.append(path.name) or {})
    list(scanning.scan(library.cache, [str(library.cache.folder.parent), str(INSTRUMENTS)]))
    assert [name for name in opened if name.endswith(".vst3")] == ["Broken.vst3"]


@needs_plugins
def test_an_instrument_plays_in_tune_and_in_time_with_any_threads(library):
    audio = render(library, bass(), threads=1)
    assert pitch(during(audio, 0.2, 0.45)) % 12 == pytest.approx(
        9 + 12 * np.log2(RATE / 44_100), abs=0.1
    )  # it ignores the rate
    assert 0 <= np.flatnonzero(audio[:, 0])[0] - 0.1 * RATE < 64
    assert decibels(during(audio, 0.8, 1)) < decibels(during(audio, 0.2, 0.4)) - 60
    assert np.abs(render(library, bass(), threads=2) - audio).max() < 1e-5


@needs_plugins
def test_an_effects_latency_is_made_up_for(library):
    plain = render(library, strip(2, [(0, 9, 69, 100)], synth=SINE), seconds=9)
    assert decibels(during(render(library, limited(), seconds=9), 0, 1) - during(plain, 0, 1)) < decibels(plain) - 60


@needs_plugins
def test_parameters_are_set_and_automated(library):
    fading = Curve(ticks=[0, RATE], values=[1, 0])
    loud, soft, faded = (render(library, bass([(0, 1, 45, 90)], synth={"@Volume": each})) for each in (1, 0.5, fading))
    assert decibels(soft) < decibels(loud) - 3
    assert decibels(during(faded, 0, 0.05)) == pytest.approx(decibels(during(loud, 0, 0.05)), abs=1.5)
    assert decibels(during(faded, 0.9, 1)) < decibels(during(loud, 0.9, 1)) - 15


@needs_plugins
def test_a_state_loads_only_if_trusted_and_may_be_a_bare_chunk(library):
    chunk = b"\0".join(b"__dpf_parameters_begin__ tuning 2 __dpf_parameters_end__ \xfe".split()) + b"\0"
    file = File(hash=hashlib.sha256(chunk).hexdigest(), name="state")
    own = bass(plugin=NEKOBI.model_copy(update={"state": file}))
    library = replace(library, fetch=lambda hash: [chunk])
    with pytest.raises(SoundError, match="owner must allow"):
        render(library, own)
    assert "Its track is silent" in library.allowed.only(sheet(own))[1][0]
    trusting = replace(library, allowed=replace(library.allowed, states={file.hash}))
    assert pitch(during(render(trusting, own), 0.2, 0.45)) != pytest.approx(
        pitch(during(render(library, bass()), 0.2, 0.45)), abs=0.5
    )


@needs_plugins
@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP])
def test_a_plugin_that_dies_or_hangs_is_bypassed_in_time_and_can_be_reloaded(library, blow):
    song = sheet(limited(**{"@Output Ceiling": 0.5, "@Threshold": 0.2}))
    engine = Engine(song, RATE, library, live=True)
    engine.seek(0, True)
    plain = Engine(sheet(strip(2, [(0, 9, 69, 100)], synth=SINE)), RATE).render(2 * RATE)
    wet, slot = engine.render(RATE // 2), engine.plugins[2, 1]
    pid = slot.running.child.process.pid
    assert abs(decibels(wet[-4800:]) - decibels(plain[-4800:])) > 1
    slot.running.child.process.send_signal(blow)
    until(lambda: psutil.Process(pid).status() == "stopped" if blow == signal.SIGSTOP else not psutil.pid_exists(pid))
    after = engine.render(RATE // 2)[-4800:]
    assert np.abs(after - plain[RATE - 4800 - engine.latency : RATE - engine.latency]).max() < 1e-4
    until(lambda: slot.running.watch() or slot.trouble)
    assert slot.trouble.state == "failed"
    engine.load(song, afresh=[(2, 1)])
    again = np.concatenate([engine.render(512) for _ in range(50)])
    assert decibels(again[-4800:]) == pytest.approx(decibels(wet[-4800:]), abs=0.2)


@needs_plugins
def test_a_plugin_that_was_only_late_plays_on_and_a_removed_one_ends(library):
    engine = Engine(sheet(limited()), RATE, library, live=True)
    process = engine.plugins[2, 1].running.child.process
    process.send_signal(signal.SIGSTOP)
    until(lambda: psutil.Process(process.pid).status() == "stopped")
    engine.render(RATE)
    assert engine.plugins[2, 1].running.link["is_stalled"]
    process.send_signal(signal.SIGCONT)
    until(lambda: engine.plugins[2, 1].running.watch() or not engine.plugins[2, 1].running.link["is_stalled"])
    engine.load(sheet())
    engine.seek(0, False)
    until(lambda: process.poll() is not None)


@needs_plugins
def test_a_render_fails_when_its_plugin_dies(library):
    engine = Engine(sheet(limited()), RATE, library)
    engine.plugins[2, 1].running.child.process.kill()
    with pytest.raises(SoundError, match="ZaMaximX2 crashed"):
        engine.render(RATE)


@needs_plugins
def test_an_instrument_is_chased_into_a_note_and_lets_go_at_a_stop(library):
    engine = Engine(sheet(bass([(0, 5, 45, 90)])), RATE, library, live=True)
    engine.seek(RATE, True)
    assert decibels(engine.render(RATE // 4)) > -40
    engine.seek(RATE, False)
    assert decibels(engine.render(RATE)[-4800:]) < -90


def test_a_count_in_clicks_up_to_the_very_start():
    click = Strip(id=METRONOME, synth=SINE | {"release": 1})
    engine = Engine(sheet(strip(1, [(0, 2, 69, 100)], synth=SINE), click), RATE, live=True)
    engine.seek(RATE, True, 4, 0.5)
    assert engine.tick == -RATE
    audio = np.abs(engine.render(3 * RATE)[:, 0])
    sounding = np.flatnonzero(audio > 1e-4)
    onsets = sounding[np.diff(sounding, prepend=-RATE) > 4800]
    assert np.abs(onsets - np.arange(5) * RATE // 2).max() < 8


@given(st.lists(st.tuples(st.integers(0, 639), st.integers(0, 300), st.integers(60, 62), st.booleans()), max_size=30))
def test_every_key_that_goes_down_comes_up_before_it_goes_down_again(notes):
    keys, down = Keys(), set()
    cues = sorted(
        {at: (at, at + length, 1, 90, NOTE if is_note else LET_GO, key) for at, length, key, is_note in notes}.values()
    )
    for clock in range(0, 1024, 64):
        for _, (status, key, _) in keys.midi(clock, [cue for cue in cues if clock <= cue[0] < clock + 64]):
            assert (key in down) == (status == 0x80)
            down ^= {key}
    assert not down


@needs_plugins
def test_a_mono_effect_keeps_the_sides_apart(library):
    eq = Insert(id=1, effect="plugin", plugin=Plugin(format="vst3", name="ZamEQ2"), params={"@Boost/Cut 1": 1})
    sides = [strip(id, [(0, 1, key, 100)], synth=SINE, pan=pan, output=3) for id, key, pan in ((1, 71, -1), (2, 72, 1))]
    audio, plain = (during(render(library, *sides, strip(3, inserts=inserts)), 0.2, 0.8) for inserts in ([eq], []))
    for side, key in enumerate((71, 72)):
        assert pitch(audio[:, side]) == pytest.approx(key, abs=0.05)
        assert decibels(audio[:, side]) > decibels(plain[:, side]) + 6
