"""Who may speak through an adapter, and as whom."""

import re
import secrets
from datetime import timedelta

from django.db import transaction
from django.utils.timezone import now

from apps.accounts.models import User
from apps.connectors.models import Adapter, LinkCode, Sender, digest_of
from apps.connectors.onebot.segments import MessageEvent
from apps.core import live

LETTERS, LENGTH, LIFE = "ABCDEFGHJKMNPQRSTVWXYZ23456789", 10, timedelta(minutes=10)
LINK = re.compile(r"/link\s+(\w+)", re.IGNORECASE)


def listed(text: str) -> list[str]:
    return re.findall(r"\d+", text)


def is_allowed(adapter: Adapter, number: str, group: str) -> bool:
    senders, groups = listed(adapter.senders), listed(adapter.groups)
    return number in (senders or [number]) and (not group or group in (groups or [group]))


def issue_code(user: User) -> str:
    code = "".join(secrets.choice(LETTERS) for _ in range(LENGTH))
    LinkCode.objects.update_or_create(user=user, defaults={"digest": digest_of(code), "expires": now() + LIFE})
    return code


@transaction.atomic
def link(adapter: Adapter, event: MessageEvent, code: str) -> User | None:
    """A code works once. One that is shown to a group is spent, and links nobody."""
    found = LinkCode.objects.filter(digest=digest_of(code.upper()), expires__gt=now(), user__is_active=True).first()
    if not (found and found.delete()[0]) or event.group:
        return None
    adapter.linked.filter(number=event.user_id).delete()
    adapter.linked.create(number=event.user_id, user=found.user)
    live.tell(found.user, {"type": "adapters"})
    return found.user


def sender_of(adapter: Adapter, event: MessageEvent) -> Sender | None:
    return adapter.linked.filter(number=event.user_id, user__is_active=True).select_related("user").first()
