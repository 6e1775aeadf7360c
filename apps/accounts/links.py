"""One-time links. The secret is in the fragment, which browsers send to no server and no log."""

from datetime import timedelta

from apps.accounts.models import Token, User

SETUP_DAYS, PAIRING_MINUTES = 7, 10


def to_set_up(user: User, origin: str) -> str:
    """Whoever opens it chooses the account's name and password."""
    return f"{origin}/setup#{Token.issue(user, Token.Kind.SETUP, lasts=timedelta(days=SETUP_DAYS))}"


def to_pair(user: User, origin: str) -> str:
    return f"{origin}/remote#pair={Token.issue(user, Token.Kind.PAIRING, lasts=timedelta(minutes=PAIRING_MINUTES))}"
