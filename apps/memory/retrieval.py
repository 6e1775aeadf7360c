"""Putting passages where they can be found, and finding them."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Count, QuerySet
from django.utils import timezone

from apps.accounts.models import User
from apps.agent.models import Service
from apps.core.errors import RefusedError
from apps.core.prepared import among, insert, prepared
from apps.memory import embedding, keywords, vectors
from apps.memory.models import Chore, Item, Mind

MEANING, KEYWORDS, FRESHNESS, HALF_LIFE = 0.55, 0.30, 0.15, timedelta(days=30)
NEAR, SHARED = 0.35, 0.25  # the cosine, or the share of the query's terms, from which an item bears on it
FEWEST, MOST, CANDIDATES, PASSAGE, QUERY_SECONDS = 3, 5, 100, 700, 3
BULK = 100  # for fewer items, each connection would keep a compiled statement for every count
FITTING = re.compile(rf"\S.{{0,{PASSAGE - 1}}}(?!\S)|\S{{{PASSAGE}}}")  # whole words, unless one is too long
CITED = re.compile(r"^- \[m(\d+), .*\n?", re.MULTILINE)


class Found(NamedTuple):
    item: Item
    score: float

    @property
    def source(self) -> str:
        item = self.item
        if item.message:
            return item.message.chat.title
        page = item.fact.page if item.fact else item.page
        return item.document.name if item.document else page.title if page else ""

    @property
    def line(self) -> str:
        """One line, which CITED finds again when the item is forgotten."""
        item = self.item
        return " ".join(f'- [m{item.id}, {item.kind}, "{self.source}", {item.created:%Y-%m-%d}] {item.text}'.split())


def passages(text: str) -> list[str]:
    """Whole sentences and lines, as many as fit."""
    found = [""]
    for sentence in re.split(r"(?<=[.!?])\s+|(?<=[。！？])|\n", text):
        for part in FITTING.findall(sentence):
            if len(found[-1]) + len(part) >= PASSAGE:
                found.append("")
            found[-1] = f"{found[-1]} {part}".strip()
    return list(filter(None, found))


def items_of(user: User, kind: str, text: str, **source: Any) -> list[Item]:
    return [
        Item(user=user, kind=kind, text=each, terms=" ".join(keywords.terms_of(user.id, each)), **source)
        for each in passages(text)
    ]


def add(mind: Mind, items: Sequence[Item]) -> None:
    """Keywords find them at once, and their vectors follow. Takes the mind locked."""
    if len(items) > BULK:
        Item.objects.bulk_create(items)
    else:
        for item in items:
            insert(item)
    if mind.embedder:
        Chore.objects.bulk_create(Chore(user_id=mind.user_id, kind=Chore.Errand.EMBED, item=item) for item in items)


def standing(*ids: int) -> QuerySet[Item]:
    return Item.objects.filter(id__in=ids).exclude(message__set_aside=True).only("user", "created")


_standing = prepared(standing)
_count = prepared(
    lambda user: Item.objects.filter(user=user).values("user").annotate(n=Count("*")).values_list("user", "n")
)


def search(user: User, query: str, wanted: Callable[..., list[Item]] = _standing) -> list[Found]:
    """The best three to five, or none if nothing bears on the query. Fewer only if fewer have anything in common.

    `wanted` is a prepared query that narrows `standing`.
    """
    if not (query.strip() and (total := sum(count for _, count in _count(user.id)))):
        return []
    matrix, near = _meaning(user, query)
    shared = keywords.shares(user.id, query, total)
    ids, places = np.unique(np.concatenate([near[0], shared[0]]), return_inverse=True)
    cosines, shares = np.zeros((2, len(ids)))
    cosines[places[: len(near[0])]], shares[places[len(near[0]) :]] = near[1].clip(0, 1), shared[1]
    relevance = MEANING * cosines + KEYWORDS * shares + 1e-9 * np.arange(len(ids)) / max(len(ids), 1)  # ties: the newer
    best = np.argpartition(-relevance, CANDIDATES)[:CANDIDATES] if len(ids) > CANDIDATES else range(len(ids))
    place_of = {int(ids[place]): place for place in best if shares[place] or cosines[place] > NEAR / 2}
    if matrix and Item.objects.filter(id__in=place_of).count() < len(place_of):
        matrix.prune()
        if np.setdiff1d(near[0], matrix.ids).size:
            return search(user, query, wanted)
    now = timezone.now()
    scores = {
        item.id: relevance[place_of[item.id]] + FRESHNESS * 0.5 ** ((now - item.created) / HALF_LIFE)
        for item in among(wanted, any_of=place_of)
        if item.user_id == user.id
    }
    bearing = {id for id in scores if cosines[place_of[id]] >= NEAR or shares[place_of[id]] >= SHARED}
    ranked = sorted(scores, key=lambda id: (id not in bearing, -scores[id]))
    chosen = sorted(ranked[: min(max(len(bearing), FEWEST), MOST)] if bearing else (), key=lambda id: -scores[id])
    items = Item.objects.in_bulk(chosen)
    return [Found(items[id], float(scores[id])) for id in chosen if id in items]


def _meaning(user: User, query: str) -> tuple[vectors.Matrix | None, tuple[np.ndarray, np.ndarray]]:
    """Without embeddings, or while their provider fails, keywords serve alone."""
    mind, service = Mind.of(user), Service.offered_to(user, Service.Purpose.EMBEDDING)
    if service and service.identity == mind.embedder and (matrix := vectors.matrix_of(mind)).catch_up():
        with suppress(RefusedError):
            return matrix, matrix.likeness(embedding.embed(service, user, [query[:2000]], QUERY_SECONDS)[0])
    return None, (np.empty(0, np.int64), np.empty(0))
