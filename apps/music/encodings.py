"""The encoding of text that names none: a MIDI file's names, a tag, a CUE sheet, a note from an old editor."""

import codecs
import re
from contextlib import suppress
from itertools import islice

MARKS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
SAMPLE_LINES, SAMPLE_BYTES = 500, 2**20
# Western words have accented letters among plain ones. Other scripts have runs of high bytes, or pairs that stand alone.
_NOT_WESTERN = re.compile(
    rb"[\x80-\xff]{4}|(?<![a-zA-Z\x80-\xff])[\x81-\xfe][\xa1-\xfe](?![a-zA-Z])|(?:[\x81-\x83].){3}"
)
# Where each has its punctuation and everyday characters, and the share of a text that must lie there.
_CHINESE = {
    "gb18030": (re.compile(rb"[\xa1-\xa3\xb0-\xd7][\xa1-\xfe]"), 0.7),
    "big5": (re.compile(rb"[\xa1-\xc6][\x40-\x7e\xa1-\xfe]"), 0.9),
}
_PAIR = re.compile(rb"[\x80-\xff].?", re.DOTALL)


def encoding_of(data: bytes) -> str:
    """It leaves a byte-order mark in the text. A general detector takes "Über" for Japanese, so likely cases come first."""
    if data[:2] in MARKS:
        return MARKS[data[:2]]
    with suppress(UnicodeError):
        data.decode()
        return "utf-8"
    sample = b"\n".join(islice((line for line in data.splitlines() if not line.isascii()), SAMPLE_LINES))[:SAMPLE_BYTES]
    pairs = _PAIR.findall(sample)
    if len(_NOT_WESTERN.findall(sample)) < len(pairs) / 20:
        return "cp1252"
    for encoding, (everyday, share) in _CHINESE.items():
        if sum(bool(everyday.match(pair)) for pair in pairs) > share * len(pairs):
            return encoding
    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=["cp1251", "cp932", "gb18030", "big5"]).best()
    return best.encoding if best else "cp1252"
