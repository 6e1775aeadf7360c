from datetime import datetime
from typing import Annotated

from django.db import transaction
from django.db.models import Count as Counted
from django.db.models import F, QuerySet
from ninja import File, Router, Schema, UploadedFile
from pydantic import Field

from apps.accounts.auth import LoginAuth, Request, TokenAuth
from apps.accounts.models import Token
from apps.agent.models import Service
from apps.core import crud
from apps.core.errors import RefusedError
from apps.core.text import Count, Line, Text
from apps.memory import chores, documents, editing, forgetting, learning, pages, retrieval, tasks
from apps.memory.models import Chore, Document, Event, Fact, Item, Mind, Page, Vector
from apps.projects.models import Project

router = Router(auth=[TokenAuth(Token.Kind.PERSONAL, Token.Kind.LOCAL), LoginAuth()])
SHOWN = 100


class FactOut(Schema):
    id: int
    text: str
    quote: str
    confidence: float
    status: Fact.Standing
    page: str = Field(alias="page.title")
    created: datetime


class MemoryEvent(Schema):
    id: int
    kind: str
    about: str | None
    subject: str
    created: datetime


class DocumentOut(Schema):
    id: int
    name: str
    characters: int


class Failure(Schema):
    kind: Chore.Errand
    error: str
    count: int


class MemoryQueue(Schema):
    waiting: int
    retrying: int
    dead: int


class MemoryOverview(Schema):
    """Of facts, pending facts and events, the latest hundred."""

    learns: bool
    embedder: str | None
    counts: dict[str, int]
    facts: list[FactOut]
    pending: list[FactOut]
    events: list[MemoryEvent]
    documents: list[DocumentOut]
    queue: MemoryQueue
    retrying: list[Failure]
    dead_letters: list[Failure]


class MemoryPage(Schema):
    kind: Page.Topic
    project: Count | None = None
    title: str
    text: str


class PageEdit(Schema):
    kind: Page.Topic
    project: Count | None = None
    text: Text
    before: Text | None = Field(None, description="The text that you edited. If the page differs by now, it is refused")


class Told(Schema):
    text: Annotated[Line, Field(pattern=r"\S", max_length=learning.LONGEST_FACT)]


class Learning(Schema):
    learns: bool


class Recalled(Schema):
    id: int
    kind: Item.Origin
    text: str
    source: str
    chat: int | None
    score: float
    created: datetime


@router.get("", response=MemoryOverview)
def read_memory(request: Request) -> dict[str, object]:
    user = request.auth
    facts, service = (
        pages.facts_of(user).select_related("page__project").reverse(),
        Service.offered_to(user, "embedding"),
    )
    pending, kept = facts.filter(status=Fact.Standing.PENDING), facts.exclude(status=Fact.Standing.PENDING)
    failed = Chore.objects.filter(user=user, attempts__gt=0).values("kind", "error").annotate(count=Counted("id"))
    counted = {"items": Item.objects.filter(user=user), "embedded": Vector.objects.filter(user=user)}
    return {
        "learns": Mind.of(user).learns,
        "embedder": service and service.name,
        "counts": {name: rows.count() for name, rows in {"facts": kept, "pending": pending, **counted}.items()},
        "facts": kept[:SHOWN],
        "pending": pending[:SHOWN],
        "events": Event.objects.filter(user=user).annotate(about=F("fact__text")).order_by("-id")[:SHOWN],
        "documents": Document.objects.filter(user=user).order_by("-id"),
        "queue": chores.counts(user),
        "retrying": failed.exclude(due=None)[:SHOWN],
        "dead_letters": failed.filter(due=None)[:SHOWN],
    }


@router.patch("", response={204: None})
def change_learning(request: Request, body: Learning) -> None:
    with transaction.atomic():
        Mind.objects.filter(id=Mind.lock(request.auth).id).update(learns=body.learns)


@router.get("/search", response=list[Recalled])
def search_memory(request: Request, query: Line) -> list[dict[str, object]]:
    return [
        vars(each.item)
        | {"source": each.source, "score": each.score, "chat": each.item.message and each.item.message.chat_id}
        for each in retrieval.search(request.auth, query)
    ]


@router.get("/facts", response=list[FactOut])
def list_facts(request: Request, before: Count = 0) -> QuerySet[Fact]:
    """Those that are kept, newest first, 100 at a time."""
    kept = pages.facts_of(request.auth).exclude(status=Fact.Standing.PENDING).select_related("page__project")
    return kept.filter(id__lt=before or 2**62).reverse()[:SHOWN]


@router.post("/facts", response=FactOut)
def add_fact(request: Request, body: Told) -> Fact:
    return pages.tell(request.auth, body.text)


@router.post("/facts/{int:id}/keep", response={204: None})
def keep_fact(request: Request, id: int) -> None:
    pages.keep(request.auth, crud.find(pages.facts_of(request.auth), id))


@router.delete("/facts/{int:id}", response={204: None})
def forget_fact(request: Request, id: int) -> None:
    forgetting.forget(request.auth, crud.find(pages.facts_of(request.auth), id))


@router.get("/pages", response=list[MemoryPage])
def list_pages(request: Request) -> list[MemoryPage]:
    texts = {(page.kind, page.project_id): pages.text_of(page) for page in Page.objects.filter(user=request.auth)}
    places: list[tuple[Page.Topic, int | None, str]] = [
        (k, None, k.value) for k in Page.Topic if k != Page.Topic.PROJECT
    ]
    places += [(Page.Topic.PROJECT, each.id, each.title) for each in Project.objects.visible_to(request.auth)]
    return [
        MemoryPage(kind=kind, project=id, title=title, text=texts.get((kind, id), "")) for kind, id, title in places
    ]


@router.put("/pages", response={204: None})
def write_page(request: Request, body: PageEdit) -> None:
    if (body.kind == Page.Topic.PROJECT) != (body.project is not None):
        raise RefusedError('The kind "project" needs a project, and the others take none.')
    project = None if body.project is None else Project.objects.open(request.auth, body.project).id
    editing.write(request.auth, body.kind, project, body.text, body.before)


@router.post("/documents", response=DocumentOut)
def add_document(request: Request, file: File[UploadedFile]) -> Document:
    return documents.add(request.auth, file.name or "", file.read(documents.MOST_BYTES + 1))


@router.delete("/documents/{int:id}", response={204: None})
def remove_document(request: Request, id: int) -> None:
    with transaction.atomic():
        Mind.lock(request.auth)
        crud.find(Document.objects.filter(user=request.auth), id).delete()


@router.post("/queue", response={204: None})
def run_queue(request: Request) -> None:
    """Works the queue now, dead letters too."""
    chores.hurry(request.auth)
    transaction.on_commit(tasks.work_queue.delay)


@router.delete("/queue", response={204: None})
def discard_dead_letters(request: Request) -> None:
    Chore.objects.filter(user=request.auth, due=None).delete()
