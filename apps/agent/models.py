import os
from typing import Any, ClassVar, NotRequired

from django.db import models
from typing_extensions import TypedDict

from apps.accounts.models import User
from apps.core import secrets
from apps.core.errors import MissingError, RefusedError


class Provider(models.Model):
    """A model at an address. The first that is enabled answers; without any, the environment's does."""

    class Kind(models.TextChoices):
        OPENAI = "openai", "OpenAI-compatible (chat completions)"
        ANTHROPIC = "anthropic", "Anthropic (messages)"

    URLS = {Kind.OPENAI.value: "https://api.openai.com/v1", Kind.ANTHROPIC.value: "https://api.anthropic.com"}
    DEFAULT_MODELS = {Kind.OPENAI.value: "gpt-5.5", Kind.ANTHROPIC.value: "claude-sonnet-5-6"}

    name = models.CharField(max_length=100, unique=True)
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.OPENAI)
    base_url = models.CharField(
        "base URL", max_length=500, blank=True, help_text="Empty for OpenAI's or Anthropic's own"
    )
    model = models.CharField(max_length=200)
    sealed_key = models.TextField(blank=True, editable=False)
    max_tokens = models.PositiveIntegerField(null=True, blank=True, help_text="In one reply. Empty for the usual limit")
    enabled = models.BooleanField(default=True)
    order = models.IntegerField(default=0, help_text="The enabled provider with the lowest number answers")

    class Meta:
        ordering = ["order", "id"]

    def __str__(self) -> str:
        return self.name

    @property
    def url(self) -> str:
        return self.base_url.rstrip("/") or self.URLS[self.kind]

    @property
    def identity(self) -> str:
        """Who may be sent the opaque blocks that this provider made."""
        return f"{self.kind} {self.url} {self.model}"

    def set_key(self, key: str) -> None:
        self.sealed_key = secrets.seal(key, self.url) if key else ""

    def key(self) -> str:
        """Never empty, or the SDKs would send the environment's key to this address."""
        key = secrets.unseal(self.sealed_key, self.url) if self.sealed_key else "none"
        if key is None:
            raise RefusedError(
                f"The key of {self.name} was entered for another address or installation. Enter it again."
            )
        return key

    @classmethod
    def chosen(cls) -> "Provider | None":
        return cls.objects.filter(enabled=True).first() or cls._from_environment()

    @classmethod
    def _from_environment(cls) -> "Provider | None":
        for kind in cls.Kind.values:
            key, url, model = (
                os.environ.get(f"{kind.upper()}_{name}", "") for name in ("API_KEY", "BASE_URL", "MODEL")
            )
            if key or (url and model):
                provider = cls(name=kind, kind=kind, base_url=url, model=model or cls.DEFAULT_MODELS[kind])
                provider.set_key(key)
                return provider
        return None


class Chats(models.Manager["Chat"]):
    def visible_to(self, user: User) -> models.QuerySet["Chat"]:
        return self.filter(owner=user)

    def open(self, user: User, id: int) -> "Chat":
        if chat := self.visible_to(user).filter(id=id).first():
            return chat
        raise MissingError("That chat does not exist, or is not yours.")


class Chat(models.Model):
    owner = models.ForeignKey(User, models.CASCADE, related_name="chats")
    title = models.CharField(max_length=200, blank=True)
    state = models.JSONField(default=dict)  # what the tools remember, such as the current project
    revision = models.PositiveIntegerField(default=0)  # the number of its last event
    updated = models.DateTimeField(auto_now=True)

    objects: ClassVar[Chats] = Chats()

    class Meta:
        ordering = ["-updated"]


class Run(models.Model):
    """One turn. Whoever holds its lease advances it, and may die at any point."""

    class Status(models.TextChoices):
        ACTIVE = "active"
        DONE = "done"
        FAILED = "failed"
        STOPPED = "stopped"

    chat = models.ForeignKey(Chat, models.CASCADE, related_name="runs")
    prompt = models.CharField(max_length=200)
    status = models.CharField(max_length=16, choices=Status, default=Status.ACTIVE, db_index=True)
    holder = models.CharField(max_length=32, blank=True)
    held_until = models.DateTimeField()
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["chat"], condition=models.Q(status="active"), name="one_run_at_a_time")
        ]


class ToolCall(TypedDict):
    id: str
    name: str
    arguments: str  # JSON as the model wrote it, which may be broken
    started: NotRequired[bool]
    result: NotRequired[str]
    is_error: NotRequired[bool]
    cards: NotRequired[list[dict[str, Any]]]


class Message(models.Model):
    """A call's result is kept with the call, so the two cannot come apart."""

    class Role(models.TextChoices):
        USER = "user"
        ASSISTANT = "assistant"
        NOTICE = "notice"  # from ATRI, such as why a turn ended

    chat = models.ForeignKey(Chat, models.CASCADE, related_name="messages", db_index=False)
    run = models.ForeignKey(Run, models.CASCADE, related_name="messages")
    revision = models.PositiveIntegerField()  # the chat's, when this last changed
    role = models.CharField(max_length=16, choices=Role)
    key = models.CharField(max_length=200, blank=True)  # a user's message that is sent twice is stored once
    text = models.TextField(blank=True)
    thinking = models.TextField(blank=True)
    context = models.TextField(blank=True)  # how things stood as the user wrote; only the model sees it
    calls = models.JSONField(default=list)
    complete = models.BooleanField(default=True)
    made_by = models.TextField(blank=True)  # the provider's identity
    opaque = models.JSONField(null=True, blank=True)  # thinking blocks and signatures, to go back to it unchanged
    usage = models.JSONField(default=dict)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["chat", "revision"])]
