"""The synth's named sounds. Each `level` brings its family's test phrase to the same loudness."""

from audio_host.synth.params import PARAMS

_CHOICES = {param.name: param.choices for param in PARAMS}
_WRITTEN = {
    "Bass": {
        "Analog Bass": "sub=45 cutoff=170 resonance=22 sweep=3.2 filter_decay=330 filter_sustain=12 sustain=80 release=60 voices=mono level=6.7",
        "Synthwave Bass": "wave2=square wave2_level=55 wave2_tune=0.06 sub=30 cutoff=240 resonance=28 sweep=3.6 filter_decay=240 filter_sustain=15 decay=900 sustain=65 release=50 voices=mono level=5.6",
        "Sub Bass": "wave=sine wave2=triangle wave2_level=18 wave2_tune=12 cutoff=900 resonance=0 attack=5 release=80 voices=mono glide=40 level=2.6",
        "Acid Bass": "cutoff=260 resonance=72 sweep=3.4 velocity_track=2.5 filter_decay=280 release=40 voices=mono glide=70 level=8.2",
        "Reese Bass": "unison=3 detune=24 width=25 sub=40 cutoff=850 resonance=8 attack=6 release=100 voices=mono glide=90 level=3.4",
        "808 Bass": "wave=sine wave2=triangle wave2_level=35 cutoff=420 resonance=0 sweep=3 filter_decay=60 attack=1 decay=5000 sustain=0 release=160 voices=mono glide=110 level=2.5",
        "Wobble Bass": "wave2=square wave2_level=70 wave2_tune=0.12 sub=45 cutoff=520 resonance=42 lfo_rate=4 lfo_cutoff=1.8 release=60 voices=mono glide=50 level=3.2",
    },
    "Lead": {
        "Analog Lead": "wave2_level=85 wave2_tune=0.09 cutoff=2100 resonance=24 sweep=1.6 filter_decay=700 filter_sustain=35 lfo_rate=5.4 lfo_pitch=7 release=180 voices=mono glide=55 level=0.0",
        "Supersaw Lead": "unison=7 detune=26 width=90 wave2_level=35 wave2_tune=12 slope=0 cutoff=7500 resonance=4 attack=4 release=320 level=-0.6",
        "Chip Lead": "wave=pulse slope=0 cutoff=16000 resonance=0 velocity_track=0 attack=1 decay=600 sustain=70 release=30 lfo_rate=6.5 lfo_pitch=10 voices=mono level=2.8",
        "Hollow Lead": "wave=square wave2=triangle wave2_level=45 wave2_tune=12.05 cutoff=2000 resonance=16 sweep=1 filter_decay=900 filter_sustain=40 attack=12 release=220 lfo_pitch=9 voices=mono glide=70 level=1.2",
        "Whistle Lead": "wave=sine wave2=triangle wave2_level=22 noise=3 cutoff=4500 attack=35 release=260 lfo_rate=5.6 lfo_pitch=16 voices=mono glide=110 level=0.3",
        "Brass Lead": "unison=3 detune=11 width=55 cutoff=650 resonance=12 sweep=2.8 filter_attack=130 filter_decay=1400 filter_sustain=55 attack=18 release=240 level=1.5",
    },
    "Pad": {
        "Analog Pad": "unison=4 detune=14 width=90 cutoff=950 resonance=8 sweep=1 filter_attack=1500 filter_decay=4000 filter_sustain=50 filter_release=3000 attack=420 release=1900 lfo_rate=0.2 lfo_cutoff=0.25 level=-2.9",
        "Supersaw Pad": "unison=7 detune=22 width=100 slope=0 cutoff=3200 resonance=3 attack=260 release=1700 level=-4.1",
        "Glass Pad": "wave=glass wave2=sine wave2_level=45 wave2_tune=12 unison=3 detune=9 width=100 slope=0 cutoff=4200 attack=520 release=2800 lfo_rate=0.3 lfo_cutoff=0.5 level=-4.2",
        "Dark Pad": "wave2=square wave2_level=50 wave2_tune=-12 unison=3 detune=12 width=85 cutoff=430 resonance=20 attack=800 release=2800 lfo_rate=0.12 lfo_cutoff=0.6 level=-2.1",
        "Air Pad": "wave=triangle wave2_level=20 wave2_tune=12 unison=4 detune=12 width=100 noise=9 slope=0 cutoff=3600 attack=700 release=2600 lfo_rate=0.17 lfo_cutoff=0.4 level=-3.0",
        "String Machine": "wave2_level=45 wave2_tune=12 unison=4 detune=13 width=95 slope=0 cutoff=2900 resonance=0 attack=170 release=900 lfo_rate=5.8 lfo_pitch=6 level=-5.0",
    },
    "Pluck": {
        "Trance Pluck": "unison=5 detune=18 width=85 cutoff=380 resonance=14 sweep=4.6 filter_decay=300 filter_release=300 attack=1 decay=1500 sustain=0 release=500 level=5.6",
        "Arp Pluck": "wave=square wave2_level=50 wave2_tune=0.08 cutoff=560 resonance=30 sweep=3.4 filter_decay=210 filter_release=210 attack=1 decay=1000 sustain=0 release=300 level=6.6",
        "Bell Pluck": "wave=sine wave2=glass wave2_level=60 wave2_tune=12 unison=2 detune=5 slope=0 cutoff=1300 key_track=90 sweep=3 filter_decay=700 filter_release=700 attack=1 decay=2600 sustain=0 release=1500 level=1.7",
        "Wood Pluck": "wave=triangle wave2=sine wave2_level=40 wave2_tune=24 noise=12 cutoff=520 key_track=100 sweep=3.6 filter_decay=90 filter_release=90 attack=1 decay=850 sustain=0 release=500 level=6.6",
        "House Pluck": "wave=organ wave2=sine wave2_level=45 wave2_tune=7 cutoff=800 sweep=3 filter_decay=230 attack=1 decay=900 sustain=8 release=130 level=5.9",
    },
    "Keys": {
        "Poly Keys": "wave2=pulse wave2_level=60 unison=2 detune=8 cutoff=900 resonance=14 sweep=2.4 filter_decay=1300 filter_sustain=20 decay=6000 sustain=45 release=350 level=0.1",
        "Dream Keys": "wave=sine wave2=glass wave2_level=40 unison=2 detune=6 slope=0 cutoff=900 key_track=80 velocity_track=3 sweep=2.8 filter_decay=1500 decay=9000 sustain=0 release=500 lfo_rate=4.2 lfo_level=1.5 level=-0.8",
        "Combo Organ": "wave=organ wave2=sine wave2_level=35 wave2_tune=19 sub=20 slope=0 cutoff=6500 resonance=0 velocity_track=0 attack=3 release=40 lfo_rate=6.4 lfo_pitch=7 lfo_level=1 level=-4.8",
        "Funk Keys": "wave=pulse wave2_level=35 wave2_tune=12 cutoff=750 resonance=42 velocity_track=3 sweep=3 filter_decay=320 filter_sustain=15 attack=1 decay=3000 sustain=15 release=50 level=4.9",
        "Tape Keys": "wave=triangle wave2=square wave2_level=22 noise=2 unison=2 detune=7 cutoff=1250 sweep=1.3 filter_decay=1100 attack=6 decay=8000 sustain=20 release=420 lfo_rate=0.7 lfo_pitch=11 level=0.0",
    },
}  # fmt: skip


def _read(text: str) -> dict[str, float]:
    pairs = (word.split("=") for word in text.split())
    return {name: float(_CHOICES[name].index(value) if value in _CHOICES[name] else value) for name, value in pairs}


PRESETS = {name: _read(text) for family in _WRITTEN.values() for name, text in family.items()}
FAMILIES = {name: family for family, presets in _WRITTEN.items() for name in presets}
