"""The errors that are meant for users and models. Any other is a fault of ours."""

from collections.abc import Mapping, Sequence
from typing import Any

from apps.music.errors import MusicError
from audio_host.errors import SoundError


class RefusedError(Exception):
    status = 400


class ForbiddenError(RefusedError):
    status = 403


class MissingError(RefusedError):
    status = 404


class StaleError(RefusedError):
    status = 409


class FullError(RefusedError):
    status = 413


class BusyError(RefusedError):
    status = 429


EXPECTED = (RefusedError, MusicError, SoundError)


def status_of(error: object) -> int:
    return getattr(error, "status", 400)


def describe_invalid(errors: Sequence[Mapping[str, Any]]) -> str:
    """pydantic's errors, without the input, which may be long or secret."""
    return " ".join(f"{'.'.join(map(str, error['loc']))}: {error['msg']}.".removeprefix(": ") for error in errors[:5])
