import secrets
from datetime import timedelta

from django.db import models
from django.utils.timezone import now

from apps.accounts.models import User, digest_of
from apps.agent.models import Chat
from apps.core import outbound

PULSE_SECONDS = 20


class Adapter(models.Model):
    """A OneBot 11 client that may connect. It says who wrote each message, so only the owner adds one."""

    name = models.CharField(max_length=100, unique=True)
    digest = models.CharField(max_length=64, blank=True, editable=False)  # of its token
    enabled = models.BooleanField(default=True)
    wake_words = models.CharField(max_length=2000, blank=True)
    groups = models.CharField(max_length=2000, blank=True, help_text="Empty for any group")
    senders = models.CharField(max_length=2000, blank=True, help_text="Empty for any linked sender")
    files_url = models.CharField(
        max_length=500, blank=True, help_text="If the client serves files at a private address"
    )
    account = models.CharField(max_length=32, blank=True, editable=False)  # the bot's own number
    seen = models.DateTimeField(null=True, editable=False)
    has_left = models.BooleanField(default=True, editable=False)
    trouble = models.TextField(blank=True, editable=False)

    class Meta:
        ordering = ["id"]

    def clean(self) -> None:
        if self.files_url:
            outbound.parse(self.files_url)

    @property
    def connected(self) -> bool:
        """A server that was killed could not say that the client had left."""
        return bool(self.seen and not self.has_left and now() - self.seen < timedelta(seconds=2 * PULSE_SECONDS))

    def renew_token(self) -> str:
        self.digest, self.has_left = digest_of(token := secrets.token_urlsafe(32)), True
        self.save(update_fields=["digest", "has_left"])
        return token


class LinkCode(models.Model):
    user = models.OneToOneField(User, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64)
    expires = models.DateTimeField()


class Sender(models.Model):
    """A QQ number that acts as a user."""

    adapter = models.ForeignKey(Adapter, models.CASCADE, related_name="linked")
    number = models.CharField(max_length=32)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["adapter", "number"], name="one_user_per_number")]


class Thread(models.Model):
    """The chat that a sender is in, in private or in one group."""

    sender = models.ForeignKey(Sender, models.CASCADE, related_name="threads")
    group = models.CharField(max_length=32, blank=True)
    chat = models.ForeignKey(Chat, models.CASCADE, related_name="+")
    is_owed = models.BooleanField(default=False)  # a reply is still to be sent, if need be after a reconnection
    told = models.PositiveBigIntegerField(default=0)  # the last of the chat's messages that was sent
    asked = models.CharField(max_length=200, blank=True)  # the waiting call that was put to the sender
    has_edits = models.BooleanField(default=False)  # since the last preview
    quoting = models.CharField(max_length=32, blank=True)  # the sender's last message

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sender", "group"], name="one_thread_per_place")]
