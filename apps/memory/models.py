from uuid import uuid4

from django.db import models
from django.utils.timezone import now

from apps.accounts.models import User
from apps.agent.models import Message
from apps.core import live
from apps.core.prepared import first, prepared
from apps.projects.models import Project


class Mind(models.Model):
    """One user's memory. Whoever changes that memory locks this row first."""

    user = models.OneToOneField(User, models.CASCADE, related_name="+")
    learns = models.BooleanField(default=True)  # facts are drawn from turns
    introduction = models.PositiveIntegerField(null=True)  # the chat in which the agent asked for names and tastes
    embedder = models.TextField(blank=True)  # the identity of the model that made its vectors
    epoch = models.UUIDField(default=uuid4)  # new whenever all vectors are dropped

    @classmethod
    def of(cls, user: User) -> Mind:
        return first(_mind(user.id)) or cls.objects.get_or_create(user=user)[0]

    @classmethod
    def lock(cls, user: User) -> Mind:
        live.tell(user, {"type": "memory"})
        return first(_locked(user.id)) or cls.objects.select_for_update().get_or_create(user=user)[0]


_locked = prepared(lambda user: Mind.objects.select_for_update().filter(user=user))
_mind = prepared(lambda user: Mind.objects.filter(user=user))


class Page(models.Model):
    class Topic(models.TextChoices):
        PERSONA = "persona"
        PROFILE = "profile"
        INSIGHTS = "insights"
        PROJECT = "project"

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=16, choices=Topic)
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    own = models.TextField(blank=True)  # what the user wrote, which no model rewrites
    digest = models.TextField(blank=True)  # a model's summary of the facts that are `condensed`

    @property
    def title(self) -> str:
        return self.project.title if self.project else self.kind


class Fact(models.Model):
    class Standing(models.TextChoices):
        PENDING = "pending"
        KEPT = "kept"
        CONDENSED = "condensed"

    page = models.ForeignKey(Page, models.CASCADE, related_name="facts")
    text = models.TextField()
    quote = models.TextField()  # the user's words that it rests on
    message = models.ForeignKey(Message, models.SET_NULL, null=True, related_name="+")
    replaces = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    confidence = models.FloatField()
    status = models.CharField(max_length=16, choices=Standing, default=Standing.PENDING)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    @property
    def line(self) -> str:
        return f"- {self.text}"


class Document(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=200)
    characters = models.PositiveIntegerField()
    created = models.DateTimeField(auto_now_add=True)


class Item(models.Model):
    """A passage that can be found. It goes with the message, fact, page or document that it comes from."""

    class Origin(models.TextChoices):
        SAID = "said"
        REPLY = "reply"
        FACT = "fact"
        PAGE = "page"
        DOCUMENT = "document"

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=16, choices=Origin)
    message = models.ForeignKey(Message, models.CASCADE, null=True, related_name="+")
    fact = models.ForeignKey(Fact, models.CASCADE, null=True, related_name="items")
    page = models.ForeignKey(Page, models.CASCADE, null=True, related_name="items")
    document = models.ForeignKey(Document, models.CASCADE, null=True, related_name="items")
    text = models.TextField()
    terms = models.TextField()  # what the full-text index holds
    created = models.DateTimeField(default=now)


class Vector(models.Model):
    item = models.OneToOneField(Item, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    data = models.BinaryField()  # float16, of length 1

    class Meta:
        indexes = [models.Index(fields=["user", "id"])]


class Chore(models.Model):
    """Work in the queue. One without a `due` time has failed too often: it is a dead letter."""

    class Errand(models.TextChoices):
        EXTRACT = "extract"  # a message
        EMBED = "embed"  # an item
        CONDENSE = "condense"  # a page

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=16, choices=Errand)
    message = models.ForeignKey(Message, models.CASCADE, null=True, related_name="+")
    item = models.ForeignKey(Item, models.CASCADE, null=True, related_name="+")
    page = models.ForeignKey(Page, models.CASCADE, null=True, related_name="+")
    due = models.DateTimeField(null=True, default=now, db_index=True)
    held_until = models.DateTimeField(default=now)  # by the worker that took it
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)


class Event(models.Model):
    """It holds none of a fact's words, and goes with its fact."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=16)
    fact = models.ForeignKey(Fact, models.CASCADE, null=True, related_name="+")
    subject = models.CharField(max_length=200, blank=True)  # a page or a document
    created = models.DateTimeField(auto_now_add=True)
