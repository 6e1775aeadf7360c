"""Bitwig's exchange format. It is written strictly to the schema, and read by name in any order."""

from apps.music.rows import BEND, PRESSURE, PROGRAM

PLUGINS = {"vst3": "Vst3Plugin", "au": "AuPlugin", "vst2": "Vst2Plugin", "clap": "ClapPlugin", "other": "BuiltinDevice"}
EXPRESSIONS = {BEND: "pitchBend", PRESSURE: "channelPressure", PROGRAM: "programChange"}
# Effects that every DAW may map to its own: for each element, in the schema's order, our parameter, its default and unit.
COMMON = {
    "compressor": (
        "Compressor",
        {
            "Attack": ("attack", 10, "seconds"),
            "OutputGain": ("makeup", 0, "decibel"),
            "Ratio": ("ratio", 3, "linear"),
            "Release": ("release", 120, "seconds"),
            "Threshold": ("threshold", -18, "decibel"),
        },
    ),
    "limiter": (
        "Limiter",
        {
            "InputGain": ("gain", 0, "decibel"),
            "Release": ("release", 100, "seconds"),
            "Threshold": ("ceiling", -1, "decibel"),
        },
    ),
}
BANDS = {
    "low_cut": ("highPass", 10),
    "low": ("lowShelf", 100),
    "band1": ("bell", 300),
    "band2": ("bell", 1000),
    "band3": ("bell", 3500),
    "high": ("highShelf", 8000),
    "high_cut": ("lowPass", 20_000),
}
