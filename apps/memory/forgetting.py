"""Taking a fact out of everything that a model may read again."""

from collections.abc import Callable
from itertools import groupby

from django.db import transaction
from django.db.models import Q

from apps.accounts.models import User
from apps.agent import events
from apps.agent.models import Chat, Decision, Message, Output, Run
from apps.memory import keywords, pages, retrieval
from apps.memory.models import Event, Fact, Item, Mind

GONE = "[forgotten]"
ECHO = 0.6  # a passage of a chat with this share of a fact's terms repeats it


def forget(user: User, fact: Fact) -> None:
    """The fact itself goes last, so that forgetting can be asked for again if it was cut short."""
    items = Item.objects.filter(user=user)
    ids, shares = keywords.shares(user.id, fact.text, items.count())
    run = fact.message.run_id if fact.message else None
    echoes = Q(id__in=ids[shares >= ECHO][-10_000:].tolist(), message__isnull=False)
    own_turn = Q(message__run=run or 0) & (Q(kind=Item.Origin.REPLY) | Q(text__contains=fact.quote[:60]))
    gone = set(items.filter(Q(fact=fact) | own_turn | echoes).values_list("id", flat=True))
    _uncite(user, gone)
    _unlist(user, fact)
    if fact.message:
        _unsay(user, fact.message.text, fact.quote)
    with transaction.atomic():
        Mind.lock(user)
        items.filter(id__in=gone).delete()
        pages.remove(fact)
        Event.objects.create(user=user, kind="forgotten")


def _rewrite(user: User, which: Q, change: Callable[[Chat, Message], None]) -> None:
    """As events of their chats, so that workers and open pages read the messages anew."""
    found = Message.objects.filter(which, chat__owner=user).order_by("chat_id").values_list("chat_id", "id")
    for chat_id, rows in groupby(list(found), key=lambda row: row[0]):
        with transaction.atomic():
            chat = events.lock(chat_id)
            messages = list(chat.messages.filter(id__in=[id for _, id in rows]))
            for message in messages:
                change(chat, message)
            events.emit(chat, *messages)


def _uncite(user: User, gone: set[int]) -> None:
    """Wherever these items were recalled for a model."""

    def without(text: str) -> str:
        return retrieval.CITED.sub(lambda line: "" if int(line[1]) in gone else line[0], text)

    def change(chat: Chat, message: Message) -> None:
        message.context = without(message.context)
        if message.role == Message.Role.INFO:
            message.text = without(message.text) or GONE
        for call in (call for call in message.calls if "result" in call):
            call["result"] = without(call["result"]) or GONE

    if gone:
        cited = rf"\[m({'|'.join(map(str, gone))}), "
        _rewrite(
            user, Q(context__regex=cited) | Q(calls__regex=cited) | Q(role=Message.Role.INFO, text__regex=cited), change
        )
        for output in Output.objects.filter(chat__owner=user, text__regex=cited):
            Output.objects.filter(id=output.id).update(text=without(output.text))


def _unlist(user: User, fact: Fact) -> None:
    """In what /memory showed, and in the audit log of the tool that forgets."""
    line = f"#{fact.id} {fact.text}"

    def change(chat: Chat, message: Message) -> None:
        message.text = message.text.replace(line, GONE)

    _rewrite(user, Q(role=Message.Role.INFO, text__contains=line), change)
    Decision.objects.filter(user=user, tool="forget", subject=fact.text).update(subject=GONE)


def _unsay(user: User, said: str, quote: str) -> None:
    """In the message that told it, that message's copies in forks, and the titles and summaries made from them."""
    opening, left = " ".join(said.split()), " ".join(said.replace(quote, GONE).split())

    def change(chat: Chat, message: Message) -> None:
        message.text = message.text.replace(quote, GONE)
        if chat.title.startswith(opening[:80]):
            chat.title = left[:80]
        Run.objects.filter(chat=chat, prompt=opening[:200]).update(prompt=left[:200])

    chats = Message.objects.filter(chat__owner=user, role=Message.Role.USER, text=said).values("chat")
    summaries = Q(role=Message.Role.SUMMARY, chat__in=chats, text__contains=quote)
    _rewrite(user, Q(role=Message.Role.USER, text=said) | summaries, change)
