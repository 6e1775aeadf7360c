import hashlib
import secrets
from collections.abc import Collection
from datetime import timedelta
from typing import ClassVar

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import AbstractUser, UserManager
from django.contrib.sessions.base_session import AbstractBaseSession
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.utils import timezone

from apps.accounts.logins import SessionStore


class Users(UserManager["User"]):
    def visible_to(self, user: User) -> models.QuerySet[User]:
        return self.filter(id=user.id)


class User(AbstractUser):
    welcomed = models.BooleanField(default=False, editable=False, help_text="Has been given the demo song")
    revision = models.PositiveIntegerField(default=0, editable=False)  # raised when the user loses some access
    storage_mb = models.PositiveIntegerField(default=10_000)
    most_runs = models.PositiveSmallIntegerField(default=6, help_text="Turns and subagents at work at once")
    most_jobs = models.PositiveSmallIntegerField(default=2, help_text="Renders and other jobs at work at once")

    objects: ClassVar[Users] = Users()

    def clean(self) -> None:
        super().clean()
        if User.objects.filter(username__iexact=self.username).exclude(id=self.id).exists():
            raise ValidationError({"username": "A user with that username already exists."})

    def validate_unique(self, exclude: Collection[str] | None = None) -> None:
        """`clean` has done it, whatever the letter case."""

    @classmethod
    def owner(cls) -> User:
        """The first superuser. Commands may need one before the setup link has given it a name and a password."""
        unclaimed = {"is_superuser": True, "is_staff": True, "password": make_password(None)}
        first = cls.objects.filter(is_superuser=True).order_by("id").first()
        return first or cls.objects.get_or_create(username="owner", is_superuser=True, defaults=unclaimed)[0]


class Login(AbstractBaseSession):
    """A signed-in browser or a paired device."""

    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="logins")

    @classmethod
    def get_session_store_class(cls) -> type[SessionStore]:
        return SessionStore

    @property
    def public_id(self) -> str:
        return digest_of(self.pk)[:16]


class Attempt(models.Model):
    """A password that was wrong, or is being checked."""

    name = models.CharField(max_length=150, db_index=True)
    address = models.CharField(max_length=100, db_index=True)
    made = models.DateTimeField(auto_now_add=True)


class Token(models.Model):
    """Only its digest is kept."""

    class Kind(models.TextChoices):
        SETUP = "setup", "A one-time link to choose a name and a password"
        PAIRING = "pairing", "A QR code that signs one device in"
        LOCAL = "local", "Commands run on the server's machine"
        HOST = "host", "The installation's own audio hosts"
        PAIRED = "paired", "An audio host on the user's computer"
        PERSONAL = "personal", "An MCP client that the user has connected"

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    kind = models.CharField(max_length=16, choices=Kind)
    digest = models.CharField(max_length=64, unique=True)
    name = models.CharField(max_length=200, blank=True)
    state = models.JSONField(default=dict, help_text="What its client has open and has read")
    created = models.DateTimeField(auto_now_add=True)
    expires = models.DateTimeField(null=True)

    @classmethod
    @transaction.atomic
    def renew(cls, user: User, kind: str, name: str = "", secret: str = "") -> str:
        """A new secret, or the given one, in place of the user's earlier ones of this kind and name."""
        digest = digest_of(secret := secret or secrets.token_urlsafe(32))
        cls.objects.filter(user=user, kind=kind, name=name).exclude(digest=digest).delete()
        cls.objects.get_or_create(digest=digest, defaults={"user": user, "kind": kind, "name": name})
        return secret

    @classmethod
    def issue(cls, user: User, kind: str, name: str = "", lasts: timedelta | None = None) -> str:
        secret, expires = secrets.token_urlsafe(32), None if lasts is None else timezone.now() + lasts
        cls.objects.create(user=user, kind=kind, name=name, digest=digest_of(secret), expires=expires)
        return secret

    @classmethod
    def find(cls, secret: str, *kinds: str) -> Token | None:
        known = cls.objects.filter(digest=digest_of(secret), kind__in=kinds, user__is_active=True)
        return known.exclude(expires__lt=timezone.now()).select_related("user").first()

    @classmethod
    def spend(cls, secret: str, kind: str) -> User | None:
        """Of several who try at once, one succeeds."""
        token = cls.find(secret, kind)
        return token.user if token and token.delete()[0] else None

    @classmethod
    def holder(cls, secret: str, *kinds: str) -> User | None:
        token = cls.find(secret, *kinds)
        return token.user if token else None


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
