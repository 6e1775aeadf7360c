"""The Markdown pages: what the user wrote, then the digest of older facts, then the newer facts."""

from django.db import transaction
from django.db.models import Q, QuerySet

from apps.accounts.models import User
from apps.agent.models import Message
from apps.core.prepared import prepared
from apps.memory import retrieval
from apps.memory.models import Chore, Event, Fact, Item, Mind, Page

MOST_OWN, MOST_LEARNED = 4000, 1500  # characters
_kept = prepared(lambda page: Fact.objects.filter(page=page, status=Fact.Standing.KEPT).only("text"))


def page_for(user: User, kind: str, project: int | None = None) -> Page:
    """Takes the user's mind locked."""
    return Page.objects.get_or_create(user=user, kind=kind, project_id=project)[0]  # type: ignore[misc]


def in_prompt(user: int, project: int | None) -> QuerySet[Page]:
    return Page.objects.filter(Q(project=None) | Q(project=project), user=user).order_by("id")


def learned_on(page: Page) -> list[str]:
    return [*page.digest.splitlines(), *(fact.line for fact in _kept(page.id))]


def text_of(page: Page) -> str:
    """It is bounded even while condensing waits or fails: the oldest lines are then left to retrieval."""
    shown, room = [], MOST_LEARNED + 1
    for line in reversed(learned_on(page)):
        if (room := room - len(line) - 1) >= 0:
            shown.append(line)
    return f"{page.own}\n\n{chr(10).join(reversed(shown))}".strip()


def bound(page: Page) -> None:
    if len("\n".join(learned_on(page))) > MOST_LEARNED:
        Chore.objects.filter(page=page).delete()
        Chore.objects.create(user_id=page.user_id, kind=Chore.Errand.CONDENSE, page=page)


def facts_of(user: User) -> QuerySet[Fact]:
    return Fact.objects.filter(page__user=user)


@transaction.atomic
def propose(user: User, fact: Fact, kind: str, project: int | None, is_sure: bool) -> Fact:
    """A fact that is known already adds nothing, but may confirm itself."""
    Mind.lock(user)
    fact.page, fact.text = page_for(user, kind, project), " ".join(fact.text.split())
    if not (same := fact.page.facts.filter(text__iexact=fact.text).first()):
        fact.save()
        if not is_sure:
            Event.objects.create(user=user, kind="pending", fact=fact)
    if is_sure:
        keep(user, same or fact)
    return same or fact


def tell(user: User, text: str, message: Message | None = None) -> Fact:
    """A fact in the user's very words."""
    return propose(user, Fact(text=text, quote=text, confidence=1, message=message), Page.Topic.PROFILE, None, True)


@transaction.atomic
def keep(user: User, fact: Fact) -> None:
    mind = Mind.lock(user)
    if not Fact.objects.filter(id=fact.id, status=Fact.Standing.PENDING).update(status=Fact.Standing.KEPT):
        return
    fact.refresh_from_db()
    if old := fact.replaces:
        Item.objects.filter(message=old.message_id or 0, text__contains=old.quote).delete()
        remove(old)
    retrieval.add(mind, retrieval.items_of(user, Item.Origin.FACT, fact.text, fact=fact))
    Event.objects.create(user=user, kind="kept", fact=fact)
    bound(Page.objects.get(id=fact.page_id))


def remove(fact: Fact) -> None:
    """A digest that may hold the fact is dropped, and made anew from the other facts."""
    page = Page.objects.get(id=fact.page_id)
    if Fact.objects.filter(id=fact.id, status=Fact.Standing.CONDENSED).exists():
        page.digest = ""
        page.save(update_fields=["digest"])
        page.facts.filter(status=Fact.Standing.CONDENSED).update(status=Fact.Standing.KEPT)
    Fact.objects.filter(id=fact.id).delete()
    bound(page)
