"""Saving a page as the user has edited it."""

from django.db import transaction

from apps.accounts.models import User
from apps.core.errors import RefusedError, StaleError
from apps.memory import forgetting, pages, retrieval
from apps.memory.models import Event, Fact, Item, Mind


def write(user: User, kind: str, project: int | None, text: str, before: str | None) -> None:
    """A fact whose line is gone is forgotten. A line that was added or changed is the user's own from now on."""
    lines = [line.rstrip() for line in text.removeprefix("\ufeff").splitlines()]
    with transaction.atomic():
        mind, page = Mind.lock(user), pages.page_for(user, kind, project)
        if before not in (None, shown := pages.text_of(page)):
            raise StaleError("The page has changed meanwhile. Copy your text, and open the page again.")
        learned = set(pages.learned_on(page))
        page.own = "\n".join(line for line in lines if line not in learned).strip()
        if len(page.own) > pages.MOST_OWN:
            raise RefusedError(f"A page holds {pages.MOST_OWN:,} characters. Add longer texts as documents.")
        struck = set(shown.splitlines()) - set(lines)
        page.digest = "\n".join(line for line in page.digest.splitlines() if line not in struck)
        page.save()
        page.items.all().delete()
        retrieval.add(mind, retrieval.items_of(user, Item.Origin.PAGE, page.own, page=page))
        Event.objects.create(user=user, kind="edited", subject=page.title)
    for fact in page.facts.filter(status=Fact.Standing.KEPT):
        if fact.line in struck:
            forgetting.forget(user, fact)
