class MusicError(ValueError):
    """Input that cannot be used. The message is for the person or model that gave it, and says how to mend it."""


class ConflictError(MusicError):
    """The song is no longer in the state that a patch expects. `keys` names what differs, as `Patch.keys` does."""

    def __init__(self, keys: set[tuple[str, int]]) -> None:
        super().__init__("The song has changed since.")
        self.keys = keys
