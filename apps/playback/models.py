from collections.abc import Sequence
from typing import Any, ClassVar

from django.db import models
from django.utils.timezone import now

from apps.accounts.models import Token, User
from apps.core import live
from apps.projects.models import Project
from audio_host.plugins.scanning import plugins_in

HOSTS, LISTENERS = "hosts", "listeners"  # groups of the channel layer


class Listening(models.Model):
    """A user's last report on a range of a song, to compare the next with."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    span = models.CharField(max_length=40)
    report = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user", "span"], name="one_listening_per_span")]


class Hosts(models.Manager["Host"]):
    def usable_by(self, user: User) -> models.QuerySet[Host]:
        """Those whose sound card and plugins the user may use."""
        return self.filter(models.Q(user=user) | models.Q(id__in=user.allowed_hosts.values("id"))).order_by("id")

    def playing_for(self, user: User) -> models.QuerySet[Host]:
        """Those of them that may be sent the user's songs unasked."""
        chosen = models.Q(id__in=user.chosen_hosts.values("id"))
        return self.usable_by(user).filter(models.Q(user=user) | models.Q(is_shared=True) | chosen)


class Host(models.Model):
    """A computer that plays songs: the server's own, or one that a user has paired."""

    user = models.ForeignKey(User, models.CASCADE, related_name="hosts")
    name = models.CharField(max_length=200)
    token = models.OneToOneField(Token, models.CASCADE, null=True)
    is_builtin = models.BooleanField(default=False)
    is_shared = models.BooleanField(default=False)
    allowed = models.ManyToManyField(User, related_name="allowed_hosts")
    chosen_by = models.ManyToManyField(User, related_name="chosen_hosts")
    card = models.JSONField(default=dict)
    folders = models.JSONField(default=list)
    scanned = models.JSONField(default=dict)

    objects: ClassVar[Hosts] = Hosts()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["is_builtin"], condition=models.Q(is_builtin=True), name="one_builtin_host")
        ]

    @classmethod
    def builtin(cls) -> Host:
        fresh = {"user": User.owner, "name": "Server", "is_shared": True}
        return cls.objects.defer("scanned").get_or_create(is_builtin=True, defaults=fresh)[0]

    @classmethod
    def of(cls, secret: str) -> Host | None:
        token = Token.find(secret, Token.Kind.HOST, Token.Kind.PAIRED)
        if token and token.kind == Token.Kind.HOST:
            return cls.builtin()
        return cls.objects.filter(token=token).defer("scanned").first() if token else None

    @property
    def plugins(self) -> list[dict[str, Any]]:
        return plugins_in(self.scanned)

    def trusts(self, hashes: Sequence[str]) -> list[str]:
        return list(self.trusted.filter(hash__in=hashes).values_list("hash", flat=True))

    def announce(self) -> None:
        live.tell(self, {})


class TrustedState(models.Model):
    """A plugin state that was saved on a host, or that its owner has allowed."""

    host = models.ForeignKey(Host, models.CASCADE, related_name="trusted", db_index=False)
    hash = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["host", "hash"], name="one_trust_per_state")]


class Take(models.Model):
    """Audio that is being recorded. Of the bytes `received`, those `placed` are in the song."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    track = models.IntegerField()
    start = models.IntegerField()
    loop = models.JSONField(null=True)
    sides = models.CharField(max_length=8)
    rate = models.IntegerField(default=48_000)
    received = models.BigIntegerField(default=0)
    placed = models.BigIntegerField(default=0)
    touched = models.DateTimeField(default=now)
