"""The effects that an insert can name. Each file has its parameters, its kernel, and an EFFECT."""

from audio_host.effects import chorus, compressor, delay, eq, filter, limiter, reverb, saturation
from audio_host.processor import Processor

EFFECTS: dict[str, Processor] = {
    module.EFFECT.name: module.EFFECT for module in (eq, filter, compressor, saturation, chorus, delay, reverb, limiter)
}
