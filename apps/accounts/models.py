import hashlib
import secrets
from typing import ClassVar

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import AbstractUser, UserManager
from django.db import models, transaction


class Users(UserManager["User"]):
    def visible_to(self, user: "User") -> models.QuerySet["User"]:
        return self.filter(id=user.id)


class User(AbstractUser):
    welcomed = models.BooleanField(default=False, editable=False, help_text="Has been given the demo song")
    revision = models.PositiveIntegerField(default=0, editable=False)  # raised when the user loses some access

    objects: ClassVar[Users] = Users()

    @classmethod
    def owner(cls) -> "User":
        """The first superuser. Commands may need one before the setup link has given it a name and a password."""
        unclaimed = {"is_superuser": True, "is_staff": True, "password": make_password(None)}
        first = cls.objects.filter(is_superuser=True).order_by("id").first()
        return first or cls.objects.get_or_create(username="owner", is_superuser=True, defaults=unclaimed)[0]


class Token(models.Model):
    """Only its digest is kept."""

    class Kind(models.TextChoices):
        SETUP = "setup", "The one-time link that makes the owner's account"
        LOCAL = "local", "Commands run on the server's machine"
        HOST = "host", "The server's own audio host"
        PAIRED = "paired", "An audio host on the user's computer"
        PERSONAL = "personal", "An MCP client that the user has connected"

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    kind = models.CharField(max_length=16, choices=Kind)
    digest = models.CharField(max_length=64, unique=True)
    name = models.CharField(max_length=200, blank=True)
    state = models.JSONField(default=dict, help_text="What its client has open and has read")
    created = models.DateTimeField(auto_now_add=True)

    @classmethod
    @transaction.atomic
    def renew(cls, user: User, kind: str) -> str:
        """A new secret in place of the user's earlier ones of this kind."""
        cls.objects.filter(user=user, kind=kind).delete()
        return cls.issue(user, kind)

    @classmethod
    def issue(cls, user: User, kind: str, name: str = "") -> str:
        secret = secrets.token_urlsafe(32)
        cls.objects.create(user=user, kind=kind, name=name, digest=_digest(secret))
        return secret

    @classmethod
    def find(cls, secret: str, *kinds: str) -> "Token | None":
        return (
            cls.objects.filter(digest=_digest(secret), kind__in=kinds, user__is_active=True)
            .select_related("user")
            .first()
        )

    @classmethod
    def holder(cls, secret: str, *kinds: str) -> User | None:
        token = cls.find(secret, *kinds)
        return token.user if token else None


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
