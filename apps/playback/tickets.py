"""Signed words that let a host upload to one take or one plugin."""

from typing import Any

from django.core import signing

from apps.core.errors import ForbiddenError


def make(purpose: str, content: Any) -> str:
    return signing.dumps(content, salt=f"atri.{purpose}")


def read(purpose: str, ticket: str) -> Any:
    try:
        return signing.loads(ticket, salt=f"atri.{purpose}", max_age=24 * 3600)
    except signing.BadSignature:
        raise ForbiddenError("That ticket is not valid, or no longer.") from None
