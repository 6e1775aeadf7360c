"""The limit on requests, which edits on a song's socket count against too."""

import threading
import time
from collections import Counter

from django.conf import settings
from django.http import HttpRequest
from ninja.throttling import BaseThrottle


class Throttle(BaseThrottle):
    """So many requests in each period. Ninja's own pickles the time of every recent request, for each request."""

    def __init__(self, most: int, seconds: float) -> None:
        self.most, self.seconds = most, seconds
        self.period, self.counts, self.counting = 0.0, Counter[object](), threading.Lock()

    def allows(self, caller: object) -> bool:
        with self.counting:
            if (period := time.monotonic() // self.seconds) > self.period:
                self.period, self.counts = period, Counter()
            self.counts[caller] += 1
            return self.counts[caller] <= self.most

    def allow_request(self, request: HttpRequest) -> bool:
        return self.allows(getattr(request, "auth", None) or self.get_ident(request))

    def wait(self) -> float:
        return -time.monotonic() % self.seconds


throttle = Throttle(*settings.REQUEST_RATE)
