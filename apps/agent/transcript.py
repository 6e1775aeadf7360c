"""What the model reads of a chat, and about how many tokens that is."""

import json
import threading
from collections import OrderedDict
from collections.abc import Sequence

from apps.agent.models import Chat, Message
from apps.core.prepared import first, prepared
from apps.core.tooling import Tool

IMAGE_TOKENS, KEPT_CHATS, KEPT_TOKENS = 1600, 32, 200_000
Role = Message.Role
_first_made = prepared(lambda chat: Message.objects.filter(chat=chat).values_list("created")[:1])
_changed = prepared(  # unordered, it uses the index
    lambda chat, revision, id: Message.objects.filter(chat=chat, revision__gt=revision, id__gt=id).order_by()
)


def tokens_in(text: str) -> int:
    """A CJK character takes three bytes and about a token. Other text takes a token for three or four characters."""
    wide = (len(text.encode(errors="replace")) - len(text)) / 2
    return round(wide + (len(text) - wide) / 3.5)


def tokens_of(message: Message) -> int:
    called = (call["arguments"] + call.get("result", "") for call in message.calls)
    images = len(message.images) + sum(len(call.get("images", ())) for call in message.calls)
    text = "".join([message.context, message.text, message.thinking, *called])
    return 4 + tokens_in(text) + 12 * len(message.calls) + IMAGE_TOKENS * images


def tokens_before(system: str, tools: Sequence[Tool]) -> int:
    return tokens_in(system + json.dumps([(tool.name, tool.description, tool.schema) for tool in tools]))


class Transcript:
    """Loads only what changed since it last looked."""

    def __init__(self, key: object = None) -> None:
        self.key, self.revision = key, -1
        self.messages: dict[int, Message] = {}
        self.sizes: dict[int, int] = {}
        self.summary: Message | None = None  # the latest

    def refresh(self, chat: Chat) -> Transcript:
        if chat.revision == self.revision:
            return self
        summary = None if self.revision >= 0 else chat.messages.filter(role=Role.SUMMARY, set_aside=False).last()
        for message in sorted(_changed(chat.id, self.revision, summary.covers if summary else 0), key=lambda m: m.id):
            if message.set_aside and message.role == Role.SUMMARY and message.id in self.messages:
                self.revision, self.messages, self.summary = -1, {}, None  # what it covered counts again
                return self.refresh(chat)
            if message.set_aside or message.role == Role.INFO:
                self.messages.pop(message.id, None)
            else:
                self.messages[message.id], self.sizes[message.id] = message, tokens_of(message)
                if message.role == Role.SUMMARY and (not self.summary or message.id >= self.summary.id):
                    self.summary = message  # an older one comes again when a fact in it is forgotten
        self.revision = chat.revision
        return self

    def of_run(self, run_id: int) -> list[Message]:
        return [each for each in self.messages.values() if each.run_id == run_id and each.role != Role.SUMMARY]

    def read(self) -> list[Message]:
        """The latest summary, then all that it does not cover."""
        summary, covering = self.summary, Role.SUMMARY.value
        covered = summary.covers if summary else 0
        rest = [
            each
            for id, each in self.messages.items()
            if id > covered and each.role != covering and each.complete and (each.calls or each.text.strip())
        ]
        return [summary, *rest] if summary and summary.text else rest

    def size(self, messages: Sequence[Message]) -> int:
        return sum(self.sizes[message.id] for message in messages)


class Shelf:
    """Transcripts that no turn is using, which spare reading a chat again. The last always fits, however long it is."""

    def __init__(self) -> None:
        self.kept: OrderedDict[object, tuple[Transcript, int]] = OrderedDict()
        self.lock = threading.Lock()

    def take(self, chat: Chat) -> Transcript:
        key = (chat.id, first(_first_made(chat.id)))
        with self.lock:
            transcript, _ = self.kept.pop(key, (Transcript(key), 0))
        return transcript

    def put(self, transcript: Transcript) -> None:
        """Not if it holds what a summary has replaced."""
        if transcript.summary and min(transcript.messages) <= transcript.summary.covers:
            return
        with self.lock:
            self.kept[transcript.key] = transcript, sum(transcript.sizes.values())
            total = sum(tokens for _, tokens in self.kept.values())
            while len(self.kept) > (1 if total > KEPT_TOKENS else KEPT_CHATS):
                _, (_, tokens) = self.kept.popitem(last=False)
                total -= tokens


shelf = Shelf()
