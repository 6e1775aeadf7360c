from typing import Any

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.http import HttpRequest
from django.utils import timezone


class AccountsConfig(AppConfig):
    name = "apps.accounts"

    def ready(self) -> None:
        from apps.accounts import quotas
        from apps.core import jobs

        user_logged_in.connect(describe_login)
        jobs.KEEP_GUARDS.append(quotas.check_storage)


def describe_login(request: HttpRequest, **_: Any) -> None:
    from apps.accounts.attempts import address_of

    request.session["login"] = {
        "browser": request.headers.get("User-Agent", "")[:300],
        "address": address_of(request),
        "created": timezone.now().isoformat(),
    }
