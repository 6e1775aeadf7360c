class SoundError(ValueError):
    """A bank, sound file or routing that cannot be played. The message names it."""
