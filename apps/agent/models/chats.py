from typing import Any, ClassVar, NotRequired

from django.db import models
from typing_extensions import TypedDict

from apps.accounts.models import User
from apps.agent.models.providers import Model, Thinking
from apps.core.prepared import first, only, prepared


class Mode(models.TextChoices):
    CHAT = "chat"
    PLAN = "plan"
    AGENT = "agent"


_visible = prepared(lambda user, id: Chat.objects.visible_to(user).filter(id=id))


def found_chat(rows: list[Chat]) -> Chat:
    return only(rows, "That chat does not exist, or is not yours.")


class Chats(models.Manager["Chat"]):
    def visible_to(self, user: User) -> models.QuerySet[Chat]:
        return self.filter(owner=user)

    def open(self, user: User, id: int) -> Chat:
        (chat := found_chat(_visible(user.id, id))).owner = user
        return chat


class Chat(models.Model):
    """A subagent has a chat of its own, with a `parent`."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="chats")
    parent = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="agents")
    role = models.JSONField(null=True, blank=True)  # a subagent's, as it was when it began
    channel = models.CharField(max_length=100, default="web")
    unattended = models.BooleanField(default=False)  # nobody watches it, so it never has the level Yolo
    title = models.CharField(max_length=200, blank=True)
    mode = models.CharField(max_length=8, choices=Mode, default=Mode.AGENT)
    model = models.ForeignKey(Model, models.SET_NULL, null=True, blank=True, related_name="+")
    thinking = models.CharField(max_length=8, choices=Thinking, default=Thinking.USUAL)
    goal = models.TextField(blank=True)
    todos = models.JSONField(default=list, blank=True)
    approved = models.JSONField(default=list, blank=True)  # tools and subjects that need not ask again
    state = models.JSONField(default=dict, blank=True)  # what the tools remember, such as the current project
    calibration = models.FloatField(default=1)  # reported tokens for each estimated one
    context_share = models.FloatField(default=0)  # of the window, in the last request
    tokens = models.PositiveBigIntegerField(default=0)
    cost = models.FloatField(default=0)
    revision = models.PositiveIntegerField(default=0)  # the number of its last event
    updated = models.DateTimeField(auto_now=True)

    objects: ClassVar[Chats] = Chats()

    class Meta:
        ordering = ["-updated"]

    @property
    def run(self) -> Run | None:
        return first(_open_run(self.id))


class Run(models.Model):
    """One turn. Whoever holds its lease advances it, and may die at any point."""

    class Status(models.TextChoices):
        ACTIVE = "active"
        ASKING = "asking"  # waits for the person
        WAITING = "waiting"  # for its subagents
        DONE = "done"
        FAILED = "failed"
        STOPPED = "stopped"

    OPEN = ("active", "asking", "waiting")

    chat = models.ForeignKey(Chat, models.CASCADE, related_name="runs")
    parent = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="children")
    prompt = models.CharField(max_length=200)
    status = models.CharField(max_length=16, choices=Status, default=Status.ACTIVE, db_index=True)
    only_compacts = models.BooleanField(default=False)
    reported = models.BooleanField(default=False)  # its parent has been told that it ended
    holder = models.CharField(max_length=32, blank=True)
    held_until = models.DateTimeField()
    rounds = models.PositiveIntegerField(default=0)
    tokens = models.PositiveBigIntegerField(default=0)  # its subagents' too, as is the cost
    cost = models.FloatField(default=0)
    seconds = models.FloatField(default=0)  # of work, without waiting
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["chat"],
                condition=models.Q(status__in=("active", "asking", "waiting")),
                name="one_run_at_a_time",
            )
        ]

    @property
    def group(self) -> str:
        """A turn and its subagents are undone together."""
        return f"run {self.parent_id or self.id}"


_open_run = prepared(lambda chat: Run.objects.filter(chat=chat, status__in=Run.OPEN))


class Image(TypedDict):
    hash: str
    type: str
    said: NotRequired[str]  # what a transcription model saw in it


class ToolCall(TypedDict):
    id: str
    name: str
    arguments: str  # JSON as the model wrote it, which may be broken
    edited: NotRequired[str]  # what the user made of them
    waiting: NotRequired[dict[str, Any]]
    answer: NotRequired[dict[str, Any]]
    began: NotRequired[float]  # on a call without a result, it means that the outcome is unknown
    seconds: NotRequired[float]
    result: NotRequired[str]
    is_error: NotRequired[bool]
    cards: NotRequired[list[dict[str, Any]]]
    images: NotRequired[list[Image]]


class Message(models.Model):
    """A call's result is kept with the call, so the two cannot come apart."""

    class Role(models.TextChoices):
        USER = "user"
        ASSISTANT = "assistant"
        NOTICE = "notice"  # from ATRI to both, such as why a turn ended
        INFO = "info"  # from ATRI to the person alone
        SUMMARY = "summary"  # the model reads it in place of the messages up to `covers`

    chat = models.ForeignKey(Chat, models.CASCADE, related_name="messages", db_index=False)
    run = models.ForeignKey(Run, models.CASCADE, null=True, blank=True, related_name="messages")
    revision = models.PositiveIntegerField()  # the chat's, when this last changed
    role = models.CharField(max_length=16, choices=Role)
    key = models.CharField(max_length=200, blank=True)  # a user's message that is sent twice is stored once
    text = models.TextField(blank=True)
    thinking = models.TextField(blank=True)
    context = models.TextField(blank=True)  # how things stood as the user wrote; only the model sees it
    files = models.JSONField(default=list, blank=True)
    images = models.JSONField(default=list, blank=True)
    calls = models.JSONField(default=list, blank=True)
    covers = models.PositiveBigIntegerField(default=0)
    complete = models.BooleanField(default=True)
    attempt = models.PositiveIntegerField(default=0)
    trouble = models.TextField(blank=True)  # why the reply is being asked for again
    set_aside = models.BooleanField(default=False)  # by a retry or an edit
    made_by = models.TextField(blank=True)  # the model's identity
    opaque = models.JSONField(null=True, blank=True)  # thinking blocks and signatures, to go back to it unchanged
    usage = models.JSONField(default=dict, blank=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["chat", "revision"])]

    @property
    def model_name(self) -> str:
        """Of a reply. It follows the wire and the address in the model's identity."""
        return self.made_by.split(" ", 2)[2]


class Output(models.Model):
    """A tool's answer that was too long for the model's window."""

    chat = models.ForeignKey(Chat, models.CASCADE, related_name="outputs")
    handle = models.CharField(max_length=16)
    text = models.TextField()
