"""SoundFont's generators and modulators, by their numbers in version 2.04 of the specification."""

import numpy as np

START, END, LOOP_START, LOOP_END, START_COARSE = range(5)
MOD_LFO_TO_PITCH, VIB_LFO_TO_PITCH, MOD_ENV_TO_PITCH, CUTOFF, RESONANCE = range(5, 10)
MOD_LFO_TO_CUTOFF, MOD_ENV_TO_CUTOFF, END_COARSE, MOD_LFO_TO_VOLUME = range(10, 14)
PAN = 17
MOD_LFO, VIB_LFO = 21, 23  # each a delay, then a frequency
MOD_ENV, VOL_ENV = 25, 33  # each followed by these:
DELAY, ATTACK, HOLD, DECAY, SUSTAIN, RELEASE, KEY_TO_HOLD, KEY_TO_DECAY = range(8)
INSTRUMENT, KEYS, VELOCITIES, LOOP_START_COARSE, FIXED_KEY, FIXED_VELOCITY, ATTENUATION = 41, 43, 44, 45, 46, 47, 48
LOOP_END_COARSE, COARSE_TUNE, FINE_TUNE, SAMPLE, SAMPLE_MODE = range(50, 55)
SCALE_TUNING, EXCLUSIVE_CLASS, ROOT_KEY = 56, 57, 58
COUNT = 60

DEFAULTS = np.zeros(COUNT, np.float32)
DEFAULTS[
    [MOD_LFO, VIB_LFO, *(env + at for env in (MOD_ENV, VOL_ENV) for at in (DELAY, ATTACK, HOLD, DECAY, RELEASE))]
] = -12000
DEFAULTS[[FIXED_KEY, FIXED_VELOCITY, ROOT_KEY]] = -1
DEFAULTS[[CUTOFF, SCALE_TUNING]] = 13500, 100
NOT_IN_PRESETS = {
    START, END, LOOP_START, LOOP_END, START_COARSE, END_COARSE, LOOP_START_COARSE, LOOP_END_COARSE, FIXED_KEY,
    FIXED_VELOCITY, SAMPLE_MODE, EXCLUSIVE_CLASS, ROOT_KEY,
}  # fmt: skip
ATTENUATION_SCALE = 0.4  # E-mu's hardware applied only this much of the stated attenuation, and banks rely on it

# A modulator's source is one of these, or CONTROLLER plus a controller's number, with its curve in the upper byte.
NO_SOURCE, VELOCITY, KEY, KEY_PRESSURE, PRESSURE, WHEEL, WHEEL_RANGE = 0, 2, 3, 10, 13, 14, 16
CONTROLLER = 128
FALLING, BIPOLAR, CONCAVE, SWITCH = 0x100, 0x200, 0x400, 0xC00

# (source, second source, target): amount
DEFAULT_MODULATORS = {
    (VELOCITY | CONCAVE | FALLING, NO_SOURCE, ATTENUATION): 960,
    (CONTROLLER + 7 | CONCAVE | FALLING, NO_SOURCE, ATTENUATION): 960,
    (CONTROLLER + 11 | CONCAVE | FALLING, NO_SOURCE, ATTENUATION): 960,
    (CONTROLLER + 10 | BIPOLAR, NO_SOURCE, PAN): 500,
    (CONTROLLER + 1, NO_SOURCE, VIB_LFO_TO_PITCH): 50,
    (PRESSURE, NO_SOURCE, VIB_LFO_TO_PITCH): 50,
    (WHEEL | BIPOLAR, WHEEL_RANGE, FINE_TUNE): 12700,
}
# The specification's default from velocity to cutoff. FluidSynth silences it, also where a bank states it.
SILENCED = (VELOCITY | FALLING, VELOCITY | SWITCH, CUTOFF)


def _curves() -> np.ndarray:
    """What each of the sixteen curves makes of the values 0 to 127, with the last repeated for interpolation."""
    line = np.minimum(np.arange(129) / 127, 1)

    def concave(x: np.ndarray) -> np.ndarray:
        return np.minimum(-40 / 96 * np.log10(np.maximum(1 - x, 1e-9)), 1)

    curves = []
    for shape in (lambda x: x, concave, lambda x: 1 - concave(1 - x), None):
        for bipolar in (False, True):
            for x in (line, 1 - line):
                if shape is None:
                    curves.append(np.where(x >= 0.5, 1, -bipolar))
                else:
                    curves.append(np.sign(x - 0.5) * shape(np.abs(2 * x - 1)) if bipolar else shape(x))
    return np.array(curves, np.float32)


CURVES = _curves()
