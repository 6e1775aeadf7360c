"""The synth's parameters."""

from audio_host.params import Param, choice, hertz, percent, places

WAVES = ("saw", "square", "pulse", "triangle", "sine", "organ", "glass")
MAX_UNISON = 7


def _envelope(prefix: str, attack: float, decay: float, sustain: float, release: float) -> tuple[Param, ...]:
    return (
        Param(f"{prefix}attack", "ms", 1, 10_000, attack, "log"),
        Param(f"{prefix}decay", "ms", 10, 20_000, decay, "log"),
        percent(f"{prefix}sustain", sustain),
        Param(f"{prefix}release", "ms", 10, 20_000, release, "log"),
    )


PARAMS = (
    choice("wave", *WAVES),
    choice("wave2", *WAVES),
    percent("wave2_level", 0),
    Param("wave2_tune", "st", -24, 36, 0),
    Param("unison", "", 1, MAX_UNISON, 1, "steps"),
    Param("detune", "ct", 0, 100, 15),
    percent("width", 70),
    percent("sub", 0),
    percent("noise", 0),
    Param("level", "dB", -36, 18, 0),
    choice("slope", "12 dB", "24 dB", default=1),
    hertz("cutoff", 8000),
    percent("resonance", 10),
    percent("key_track", 50),
    Param("velocity_track", "oct", 0, 6, 1),
    Param("sweep", "oct", -6, 8, 0),
    *_envelope("filter_", 1, 400, 0, 400),
    *_envelope("", 2, 1000, 100, 120),
    hertz("lfo_rate", 5, 0.05, 30),
    Param("lfo_pitch", "ct", 0, 200, 0),
    Param("lfo_cutoff", "oct", 0, 4, 0),
    Param("lfo_level", "dB", 0, 12, 0),
    choice("voices", "poly", "mono"),
    Param("glide", "ms", 0, 2000, 0),
)
(
    WAVE, WAVE2, WAVE2_LEVEL, WAVE2_TUNE, UNISON, DETUNE, SPREAD, SUB, NOISE, LEVEL,
    SLOPE, CUTOFF, RESONANCE, KEY_TRACK, VELOCITY_TRACK, SWEEP, FILTER_ENV, _, _, _, AMP_ENV, _, _, _,
    LFO_RATE, LFO_PITCH, LFO_CUTOFF, LFO_LEVEL, MONO, GLIDE, COUNT,
) = places(PARAMS)  # fmt: skip
