"""A board's chats, as the rail lists them and as they look from afar."""

from django.db.models import OuterRef, Q, Subquery
from django.db.models.functions import Left

from apps.accounts.models import User
from apps.agent import events
from apps.agent.models import Chat, Message
from apps.board.models import Pin
from apps.projects.models import Project

PROMPTS, LETTERS = 3, 240


class Outline(events.ChatOut):
    prompts: list[str]  # the last few, oldest first
    answer: str


def outlines(user: User, project: Project) -> list[Outline]:
    """The project's chats, and those that lie on its board but have gone on to another project. Newest first."""
    pinned = Pin.objects.filter(board__user=user, board__project=project).values("chat")
    chats = Chat.objects.visible_to(user).filter(Q(state__project=project.id) | Q(id__in=pinned), parent=None)
    said = Message.objects.filter(chat=OuterRef("id"), set_aside=False, complete=True).exclude(text="")
    said = said.order_by("-revision", "-id")  # as the index has them
    asked, answered = (said.filter(role=role).values(start=Left("text", LETTERS)) for role in ("user", "assistant"))
    last = [Subquery(asked[back : back + 1]) for back in reversed(range(PROMPTS))]
    rows = events.with_status(chats).order_by("-id").values_list("id", "title", "status", Subquery(answered[:1]), *last)
    return [
        Outline(id=id, title=title, status=status, answer=answer or "", prompts=[text for text in prompts if text])
        for id, title, status, answer, *prompts in rows
    ]
