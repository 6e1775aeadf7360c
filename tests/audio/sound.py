"""Making sheets and banks, and measuring what comes out."""

import struct

import numpy as np

from audio_host.effects import EFFECTS
from audio_host.engine import Engine, interleaved
from audio_host.jit import QUANTUM
from audio_host.library import Library
from audio_host.loudness import Loudness
from audio_host.memory import address, zeros
from audio_host.params import FIRST
from audio_host.sheet import CONTROL, NOTE, Clock, Sheet, Strip
from audio_host.soundfont import generators as gen

RATE = 48_000
CLOCK = Clock(quarter=RATE // 2, ticks=[0, 2**31], seconds=[0, 2**31 / RATE])  # a tick is a frame, at 120 bpm
SINE = {"wave": 4, "cutoff": 20_000, "resonance": 0, "slope": 0, "attack": 1}


def strip(id=1, notes=(), controls=(), patch=0, **fields):
    """Notes are (start, length, key, velocity) and controls (start, lane, value), in seconds."""
    rows = [(n, round(s * RATE), round(length * RATE), key, v, patch) for n, (s, length, key, v) in enumerate(notes, 1)]
    events = [(n, round(start * RATE), lane, value) for n, (start, lane, value) in enumerate(controls, 1)]
    return Strip(
        id=id, notes=np.array(rows, NOTE).tobytes(), controls=np.array(events, CONTROL).tobytes(), patch=patch, **fields
    )


def sheet(*strips):
    return Sheet(clock=CLOCK, strips={each.id: each for each in strips})


def play(*strips, seconds=1.0, bank=None):
    engine = Engine(sheet(*strips), RATE, Library(default_bank=bank) if bank else None)
    return engine.render(round(seconds * RATE) + engine.latency)[engine.latency :]


def quanta(audio):
    return np.ascontiguousarray(
        audio[: len(audio) // QUANTUM * QUANTUM].reshape(-1, QUANTUM, 2).transpose(0, 2, 1), np.float32
    )


def through(name, audio, key=None, bpm=120, sample_rate=RATE, **values):
    """Audio through one effect, called as the graph calls it, with its latency taken off."""
    effect, rate = EFFECTS[name], sample_rate
    params, state = zeros(FIRST + len(effect.params)), zeros(effect.state(rate))
    params[:] = [1, rate, bpm, *(values.pop(param.name, param.default) for param in effect.params)]
    assert not values
    late, padding = effect.latency(rate), ((0, effect.latency(rate) + QUANTUM), (0, 0))
    blocks = quanta(np.pad(stereo(audio), padding))
    keys = blocks if key is None else quanta(np.pad(stereo(key), padding))
    for block, side in zip(blocks, keys, strict=True):
        effect.compiled.ctypes(address(params), address(state), address(block), address(side))
    return interleaved(blocks)[late : late + len(audio)]


def stereo(audio):
    return np.stack([audio, audio], 1) if audio.ndim == 1 else audio


def tone(hertz, seconds=1.0, level=0.5):
    return level * np.sin(2 * np.pi * hertz * np.arange(round(seconds * RATE)) / RATE)


def impulse(seconds):
    return np.eye(1, round(seconds * RATE))[0]


def during(audio, start, end):
    return audio[round(start * RATE) : round(end * RATE)]


def decibels(audio):
    return 10 * np.log10(np.mean(np.square(audio, dtype=np.float64)) + 1e-30)


def spectrum(audio, padding=1):
    mono = audio if audio.ndim == 1 else audio.sum(1)
    levels = np.abs(np.fft.rfft(mono * np.kaiser(len(mono), 14), padding * len(mono)))
    return np.fft.rfftfreq(padding * len(mono), 1 / RATE), 20 * np.log10(levels / levels.max() + 1e-12)


def pitch(audio):
    """Of the strongest partial, as a MIDI key."""
    hertz, levels = spectrum(audio, 8)
    a, b, c = levels[(top := levels.argmax()) - 1 : top + 2]
    return 69 + 12 * np.log2((hertz[top] + hertz[1] * (a - c) / (2 * (a - 2 * b + c))) / 440)


def loudness(audio, rate=RATE):
    meter = Loudness(rate)
    meter.add(quanta(audio))
    return meter


def _chunk(name, data):
    return name + struct.pack("<I", len(data)) + data


def write_bank(path, *zones, sample=None, loop=(100, 1300), preset=None):
    """A bank with one preset. Each zone is generators by number, and "modulators". Its sample is a looped A4."""
    sample = np.round(tone(440, 0.5) * 32767).astype("<i2") if sample is None else sample.astype("<i2")

    def level(zones, link):
        bags, generators, modulators = b"", b"", b""
        for zone in [*zones, None]:
            bags += struct.pack("<HH", len(generators) // 4, len(modulators) // 10)
            for number, amount in ({} if zone is None else zone | {link: 0}).items():
                if number == "modulators":
                    modulators += b"".join(struct.pack("<HHhHH", *modulator, 0, 0) for modulator in amount)
                else:
                    generators += struct.pack("<Hh", number, amount)
        return bags, modulators + bytes(10), generators + bytes(4)

    zones = [{gen.SAMPLE_MODE: 1} | zone for zone in zones or [{}]]
    tables = {
        b"phdr": struct.pack("<20sHHH12x", b"Tone", 0, 0, 0) + struct.pack("<20sHHH12x", b"EOP", 0, 0, 1),
        **dict(zip((b"pbag", b"pmod", b"pgen"), level([preset or {}], gen.INSTRUMENT), strict=True)),
        b"inst": struct.pack("<20sH", b"Tone", 0) + struct.pack("<20sH", b"EOI", len(zones)),
        **dict(zip((b"ibag", b"imod", b"igen"), level(zones, gen.SAMPLE), strict=True)),
        b"shdr": struct.pack("<20s5IBbHH", b"Sine", 0, len(sample), *loop, RATE, 69, 0, 0, 1) + bytes(46),
    }
    lists = [
        b"INFO" + _chunk(b"ifil", struct.pack("<HH", 2, 1)),
        b"sdta" + _chunk(b"smpl", sample.tobytes() + bytes(92)),
        b"pdta" + b"".join(_chunk(name, data) for name, data in tables.items()),
    ]
    path.write_bytes(_chunk(b"RIFF", b"sfbk" + b"".join(_chunk(b"LIST", each) for each in lists)))
    return path
