"""The effects that an insert can name."""

from audio_host.processor import Processor

EFFECTS: dict[str, Processor] = {}
