REFUSED = 3  # the exit code of a host whose token the server does not take


class SoundError(ValueError):
    """A bank, sound file or routing that cannot be played. The message names it."""
