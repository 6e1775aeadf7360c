"""Limits on guessing passwords. The count is in the database, so it holds across servers and restarts."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.http import HttpRequest
from django.utils import timezone
from ninja.throttling import BaseThrottle

from apps.accounts.models import Attempt
from apps.core.errors import BusyError
from apps.core.text import storable

MINUTES = 15
# A stranger's guesses from one address lock nobody out elsewhere, and a class behind one router has room for typos.
MOST_FOR_BOTH, MOST_FOR_EITHER = 10, 100


def address_of(request: HttpRequest) -> str:
    return (BaseThrottle().get_ident(request) or "")[:100]


@contextmanager
def limited(request: HttpRequest, name: str) -> Iterator[None]:
    """The attempt counts from its start, so that many at once gain nothing, and is forgiven if nothing is raised."""
    name, address = storable(name).casefold()[:150], address_of(request)
    Attempt.objects.filter(made__lt=timezone.now() - timedelta(minutes=MINUTES)).delete()
    attempt = Attempt.objects.create(name=name, address=address)
    of_name, of_address = Attempt.objects.filter(name=name), Attempt.objects.filter(address=address)
    if (of_name & of_address).count() > MOST_FOR_BOTH or max(of_name.count(), of_address.count()) > MOST_FOR_EITHER:
        attempt.delete()
        raise BusyError(f"Too many wrong passwords. Try again in {MINUTES} minutes.")
    yield
    (of_name & of_address).delete()
