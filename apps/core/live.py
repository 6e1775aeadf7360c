"""Hints to open sockets that a numbered record has moved on. The database stays the truth."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress
from functools import cache, partial
from typing import Any, ClassVar

import msgpack
from channels.consumer import get_handler_name
from channels.db import database_sync_to_async
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.layers import get_channel_layer
from django.conf import settings
from django.contrib.auth import get_user_model
from django.db import Error, models, transaction
from django.http.request import split_domain_port, validate_host

from apps.core import background
from apps.core.attended import Attended
from apps.core.prepared import among, prepared

log = logging.getLogger(__name__)
WATCH_SECONDS = 0.5
REFUSED = 4403
MAX_MESSAGE = 2**18  # bytes; daphne closes a socket over a message of a megabyte, in either direction

# The in-memory channel layer wakes its readers only from their own loop, so hints are sent from the sockets' loop.
_loop: asyncio.AbstractEventLoop | None = None
_threads = Attended(thread_name_prefix="socket")


def in_thread[**P, T](function: Callable[P, T]) -> Callable[P, Coroutine[Any, Any, T]]:
    """For database work from a socket, without waiting behind every other socket's."""
    return database_sync_to_async(function, thread_sensitive=False, executor=_threads)


def _group(model: Any, id: int) -> str:
    return f"{model._meta.model_name}.{id}"


def publish(record: models.Model, number: int, **payload: Any) -> None:
    """Once the transaction commits, tell the record's followers its new number and, if that is small, what changed."""
    data = msgpack.packb({"number": number, **payload})
    message = {"type": "hint", "number": number, "data": data if len(data) <= MAX_MESSAGE else None}
    transaction.on_commit(partial(_send, group_of(record), message))


def tell(record: models.Model, news: dict[str, Any]) -> None:
    """Once the transaction commits, pass the record's followers something that has no number."""
    transaction.on_commit(partial(send_now, record, news))


def recheck(record: models.Model) -> None:
    """Once the transaction commits, close the sockets of those who may no longer see the record."""
    transaction.on_commit(partial(_send, group_of(record), {"type": "recheck"}))


def send_now(record: models.Model, news: dict[str, Any]) -> None:
    _send(group_of(record), {"type": "news", "data": msgpack.packb(news)})


def ask(record: models.Model, question: dict[str, Any], seconds: float = 1) -> dict[str, Any] | None:
    """The first answer that one of the record's followers sends to `question["reply_to"]`."""

    async def exchange() -> dict[str, Any] | None:
        layer = get_channel_layer()
        channel = await layer.new_channel()
        await layer.group_send(group_of(record), question | {"reply_to": channel})
        try:
            answer = await asyncio.wait_for(layer.receive(channel), seconds)
        except TimeoutError:
            return None
        await let_go(channel)
        return answer

    return on_loop(exchange()).result()


async def let_go(channel: str, seconds: float = 0) -> None:
    """A layer frees a channel only when its reader is cancelled. What comes in the meantime is dropped."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while True:
                await get_channel_layer().receive(channel)


def group_of(record: models.Model) -> str:
    return _group(record, record.pk)


def _send(group: str, message: dict[str, Any]) -> None:
    on_loop(get_channel_layer().group_send(group, message))


def on_loop[T](work: Coroutine[Any, Any, T]) -> Future[T]:
    return asyncio.run_coroutine_threadsafe(work, _loop) if _loop and not _loop.is_closed() else background.start(work)


def use_this_loop() -> None:
    global _loop
    _loop = asyncio.get_running_loop()


def is_same_origin(scope: dict[str, Any]) -> bool:
    """Behind a proxy only the public address will do, scheme and all. Elsewhere the port settles the scheme."""
    headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
    host, origin = headers.get("host", ""), headers.get("origin", "")
    if settings.PUBLIC_URL.endswith(f"://{host}"):
        return origin == settings.PUBLIC_URL
    return origin in (f"http://{host}", f"https://{host}") and validate_host(
        split_domain_port(host)[0], settings.ALLOWED_HOSTS
    )


class Socket(AsyncWebsocketConsumer):
    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        """As in Channels, one message at a time. But it makes no task for each, and visits no thread to close old
        database connections: `in_thread` does that where one is used."""
        self.scope, self.base_send, self.channel_layer = scope, send, get_channel_layer()
        self.channel_name, self._turn = await self.channel_layer.new_channel(), asyncio.Lock()
        self._ended: asyncio.Future[asyncio.Task[None]] = asyncio.Future()
        self._tasks: set[asyncio.Task[None]] = set()
        for source in (receive, partial(self.channel_layer.receive, self.channel_name)):
            self._start(self._pump(source))
        try:
            with suppress(StopConsumer):
                (await self._ended).result()
        finally:
            for each in self._tasks:
                each.cancel()

    def after(self, seconds: float, handler: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """It takes its turn among the messages, unless the socket has closed by then."""

        async def wait() -> None:
            await asyncio.sleep(seconds)
            async with self._turn:
                await handler()

        self._start(wait())

    def post(self, channel: str, message: dict[str, Any]) -> None:
        """In order, but without waiting for Redis to answer, which would hold up this socket's next message."""
        self._start(self.channel_layer.send(channel, message), is_eager=True)

    async def _pump(self, source: Callable[[], Any]) -> None:
        while True:
            message = await source()
            async with self._turn:
                await getattr(self, get_handler_name(message))(message)

    def _start(self, work: Coroutine[Any, Any, None], is_eager: bool = False) -> None:
        def finish(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and task.exception() and not self._ended.done():
                self._ended.set_result(task)

        self._tasks.add(task := asyncio.create_task(work, eager_start=is_eager))
        task.add_done_callback(finish)


class Feed(Socket):
    """A browser's socket on one record of `model`, which has a `revision` and a manager with `visible_to`."""

    model: ClassVar[Any]
    groups: list[str]
    _open: ClassVar[dict[Any, set[Feed]]] = defaultdict(set)
    _watchers: ClassVar[dict[Any, asyncio.Task[None]]] = {}

    async def __call__(self, *arguments: Any) -> None:
        try:
            await super().__call__(*arguments)
        finally:
            self._open[self.model].discard(self)

    async def _revision(self) -> int | None:
        rows = self.model.objects.visible_to(self.user).filter(id=self.id).values_list("revision", flat=True)
        return await in_thread(rows.first)()

    async def recheck(self, message: object = None) -> None:
        if self.is_open and await self._revision() is None:
            self._open[self.model].discard(self)
            await self.close(REFUSED)

    async def connect(self) -> None:
        use_this_loop()
        self.user, self.number = self.scope["user"], -1
        self.id = self.scope["url_route"]["kwargs"].get("id", self.user.id)
        if not self.user.is_authenticated or not is_same_origin(self.scope):
            return await self.close(REFUSED)
        self.groups = [*self.groups, _group(self.model, self.id)]
        await self.channel_layer.group_add(self.groups[-1], self.channel_name)
        self.access = self.user.revision
        if (number := await self._revision()) is None:
            return await self.close(REFUSED)
        await self.accept()
        self._open[self.model].add(self)
        if self.model not in self._watchers or self._watchers[self.model].done():
            self._watchers[self.model] = asyncio.create_task(self._watch(self.model))
        await self.opened()
        await self.hint({"number": number})

    async def disconnect(self, code: int) -> None:
        self._open[self.model].discard(self)

    @property
    def is_open(self) -> bool:
        return self in self._open[self.model]

    async def opened(self) -> None:
        pass

    async def hint(self, message: dict[str, Any]) -> None:
        if self.is_open:
            self.number = max(self.number, message["number"])
            await self.moved(message.get("data") or msgpack.packb({"number": self.number}))

    async def news(self, message: dict[str, Any]) -> None:
        if self.is_open:
            await self.send(bytes_data=message["data"])

    async def question(self, message: dict[str, Any]) -> None:
        """Only some kinds of socket answer."""

    async def moved(self, data: bytes) -> None:
        await self.send(bytes_data=data)

    @classmethod
    async def _watch(cls, model: Any) -> None:
        """One query for all open sockets finds what other processes wrote, and any hint that was dropped."""
        while feeds := list(cls._open[model]):
            try:
                numbers, access = await in_thread(_revisions)(model, feeds)
                await asyncio.sleep(WATCH_SECONDS)  # for hints that are on their way
                for feed in feeds:
                    if feed.id not in numbers or access.get(feed.user.id) != feed.access:
                        await feed.recheck()
                        feed.access = access.get(feed.user.id)
                    if numbers.get(feed.id, -1) > feed.number:
                        await feed.hint({"number": numbers[feed.id]})
            except Error as error:
                log.warning("The database did not answer: %s", error)
                await asyncio.sleep(WATCH_SECONDS)


def _revisions(model: Any, feeds: list[Feed]) -> list[dict[int, int]]:
    """Those of the records, and those of their followers, which rise when they lose some access."""
    asked = (model, {feed.id for feed in feeds}), (get_user_model(), {feed.user.id for feed in feeds})
    return [dict(among(_revisions_in(kind), any_of=ids)) for kind, ids in asked]


@cache
def _revisions_in(model: Any) -> Callable[..., list[Any]]:
    return prepared(lambda *ids: model.objects.filter(id__in=ids).order_by().values_list("id", "revision"))
