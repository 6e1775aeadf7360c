"""Texts that the user gives the agent to look things up in."""

import io

from django.db import transaction
from django.db.models import Sum

from apps.accounts.models import User
from apps.accounts.quotas import check_storage
from apps.core.errors import RefusedError
from apps.core.text import storable
from apps.memory import retrieval
from apps.memory.models import Document, Event, Item, Mind
from apps.workspace.texts import decoded, pdf_pages

MOST_BYTES, MOST_CHARACTERS = 20 * 2**20, 2_000_000
TOO_LONG = "A document is at most 20 MB and 2 million characters."


def add(user: User, name: str, data: bytes) -> Document:
    """It takes the place of a document of the same name."""
    if len(data) > MOST_BYTES:
        raise RefusedError(TOO_LONG)
    text = _of_pdf(name, data) if data.startswith(b"%PDF-") else decoded(data)
    if not (text and text.strip()):
        raise RefusedError(f"{name} has no text to read. Add plain text, Markdown, or a PDF that is not a scan.")
    if len(text) > MOST_CHARACTERS:
        raise RefusedError(TOO_LONG)
    check_storage(user, len(text))
    document = Document(user=user, name=storable(name)[:200], characters=len(text))
    items = retrieval.items_of(user, Item.Origin.DOCUMENT, storable(text), document=document)
    with transaction.atomic():
        mind = Mind.lock(user)
        Document.objects.filter(user=user, name=document.name).delete()
        document.save()
        retrieval.add(mind, items)
        Event.objects.create(user=user, kind="added", subject=document.name)
    return document


def _of_pdf(name: str, data: bytes) -> str:
    text = ""
    with pdf_pages(io.BytesIO(data), name) as pages:
        for page in pages:
            if len(text := f"{text}\n{page.extract_text()}") > MOST_CHARACTERS:
                break
    return text


def stored_bytes(user: User) -> int:
    """A byte for each character."""
    return Document.objects.filter(user=user).aggregate(size=Sum("characters", default=0))["size"]
