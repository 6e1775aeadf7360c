"""Saving a page as the user has edited it."""

from functools import partial

from django.db import transaction

from apps.accounts.models import User
from apps.core.errors import RefusedError, StaleError
from apps.memory import forgetting, keywords, pages, retrieval
from apps.memory.models import Event, Fact, Item, Mind


def write(user: User, kind: str, project: int | None, text: str, before: str | None) -> None:
    """A fact is forgotten with its line, or with the digest's line for it. An added or changed line is the user's own."""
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
        digest = page.digest.splitlines()
        page.digest = "\n".join(line for line in digest if line not in struck)
        page.save()
        page.items.all().delete()
        retrieval.add(mind, retrieval.items_of(user, Item.Origin.PAGE, page.own, page=page))
        Event.objects.create(user=user, kind="edited", subject=page.title)
    gone = [fact for fact in page.facts.filter(status=Fact.Standing.KEPT) if fact.line in struck]
    for fact in page.facts.filter(status=Fact.Standing.CONDENSED):
        if digest and (line := max(digest, key=partial(_likeness, fact))) in struck and _likeness(fact, line) >= 0.5:
            gone.append(fact)
    for fact in gone:
        forgetting.forget(user, fact)


def _likeness(fact: Fact, line: str) -> float:
    """The share of the fact's terms that a line of the digest holds."""
    own = set(keywords.terms_of(0, fact.text))
    return len(own.intersection(keywords.terms_of(0, line))) / max(len(own), 1)
