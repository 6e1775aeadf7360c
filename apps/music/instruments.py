"""The General MIDI sounds, and finding one from the words that musicians use."""

import re
from collections.abc import Mapping
from difflib import get_close_matches

from apps.music.errors import MusicError
from apps.music.records import Sampler

DRUM_BANK = 128
FAMILIES = {
    "Piano": "Grand Piano, Bright Piano, Electric Grand, Honky-tonk Piano, Electric Piano, FM Electric Piano, "
    "Harpsichord, Clavinet",
    "Mallets": "Celesta, Glockenspiel, Music Box, Vibraphone, Marimba, Xylophone, Tubular Bells, Dulcimer",
    "Organ": "Drawbar Organ, Percussive Organ, Rock Organ, Church Organ, Reed Organ, Accordion, Harmonica, Bandoneon",
    "Guitar": "Nylon Guitar, Steel Guitar, Jazz Guitar, Clean Guitar, Muted Guitar, Overdrive Guitar, "
    "Distortion Guitar, Guitar Harmonics",
    "Bass": "Acoustic Bass, Finger Bass, Picked Bass, Fretless Bass, Slap Bass, Slap Bass 2, Synth Bass, Synth Bass 2",
    "Strings": "Violin, Viola, Cello, Contrabass, Tremolo Strings, Pizzicato Strings, Harp, Timpani",
    "Ensemble": "Strings, Slow Strings, Synth Strings, Synth Strings 2, Choir Aahs, Voice Oohs, Synth Voice, "
    "Orchestra Hit",
    "Brass": "Trumpet, Trombone, Tuba, Muted Trumpet, French Horn, Brass Section, Synth Brass, Synth Brass 2",
    "Reed": "Soprano Sax, Alto Sax, Tenor Sax, Baritone Sax, Oboe, English Horn, Bassoon, Clarinet",
    "Pipe": "Piccolo, Flute, Recorder, Pan Flute, Blown Bottle, Shakuhachi, Whistle, Ocarina",
    "Lead": "Square Lead, Saw Lead, Calliope Lead, Chiff Lead, Charang Lead, Voice Lead, Fifths Lead, Bass and Lead",
    "Pad": "New Age Pad, Warm Pad, Polysynth Pad, Choir Pad, Bowed Pad, Metallic Pad, Halo Pad, Sweep Pad",
    "Texture": "Rain, Soundtrack, Crystal, Atmosphere, Brightness, Goblins, Echoes, Sci-fi",
    "World": "Sitar, Banjo, Shamisen, Koto, Kalimba, Bagpipe, Fiddle, Shanai",
    "Percussion": "Tinkle Bell, Agogo, Steel Drums, Woodblock, Taiko, Melodic Tom, Synth Tom, Reverse Cymbal",
    "Effects": "Fret Noise, Breath Noise, Seashore, Bird Tweet, Telephone, Helicopter, Applause, Gunshot",
}
PROGRAMS = [name for names in FAMILIES.values() for name in names.split(", ")]
KITS = {
    0: "Standard Drums", 8: "Room Drums", 16: "Power Drums", 24: "Electronic Drums", 25: "808 Drums",
    32: "Jazz Drums", 40: "Brush Drums", 48: "Orchestra Drums",
}  # fmt: skip
SOUNDS = {name: Sampler(program=program) for program, name in enumerate(PROGRAMS)} | {
    name: Sampler(bank=DRUM_BANK, program=program) for program, name in KITS.items()
}
USUAL = {
    "Grand Piano": "piano, acoustic piano, acoustic grand piano, keys", "Electric Piano": "rhodes, wurlitzer, ep",
    "Finger Bass": "bass, electric bass, bass guitar", "Acoustic Bass": "upright bass, double bass, walking bass, string bass",
    "Steel Guitar": "guitar, acoustic guitar", "Nylon Guitar": "classical guitar", "Clean Guitar": "electric guitar",
    "Drawbar Organ": "organ, hammond", "Church Organ": "pipe organ", "Strings": "string ensemble, string section",
    "Alto Sax": "sax", "Choir Aahs": "choir, vocals", "Warm Pad": "pad, synth pad", "Brass Section": "brass, horns",
    "Saw Lead": "lead, synth, synth lead", "Power Drums": "rock drums",
    "Standard Drums": "drums, percussion, congas, bongos, shaker, tambourine, bass drum, kick, snare, hi hat, hihat",
    "Electronic Drums": "synth drums, electric drums", "Synth Bass": "808 bass, sub bass",
    "808 Drums": "drum machine, trap drums", "Vibraphone": "vibes", "French Horn": "horn",
}  # fmt: skip
SPELLINGS = {
    "saxophone": "sax", "drum": "drums", "kit": "drums", "drumkit": "drums", "drumset": "drums", "fingered": "finger",
    "pick": "picked", "sawtooth": "saw", "overdriven": "overdrive", "distorted": "distortion", "string": "strings",
    "brushes": "brush", "brushed": "brush", "orchestral": "orchestra", "pizz": "pizzicato",
}  # fmt: skip


def sound_name(bank: int, program: int) -> str:
    if bank == DRUM_BANK:
        return KITS.get(program) or KITS.get(program // 8 * 8, "Drums")
    return PROGRAMS[program]


def _words(text: str) -> frozenset[str]:
    return frozenset(SPELLINGS.get(word, word) for word in re.findall(r"\w+", text.lower()))


def find_sound[T](text: str, sounds: Mapping[str, T]) -> T:
    """The sound whose name best matches some words. Of equal matches, the first."""
    asked = _words(text)
    names = [(name, name) for name in sounds]
    names += [(word, name) for name, words in USUAL.items() if name in sounds for word in words.split(", ")]

    def match(entry: tuple[str, str]) -> tuple[bool, int, int]:
        words = _words(entry[0])
        return words <= asked, len(words & asked), -len(words - asked)

    best = max(names, key=match)
    if not (match(best)[0] or (asked and asked <= _words(best[0]))):
        near = get_close_matches(text.title(), sounds, 4, 0.3) or ["Grand Piano", "Finger Bass", "Standard Drums"]
        raise MusicError(f'No instrument is called "{text}". Try: {", ".join(near)}.')
    return sounds[best[1]]
