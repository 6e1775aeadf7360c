import json
import re
import shlex
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models

from apps.accounts.models import User
from apps.core.errors import RefusedError
from apps.core.secrets import ADDRESS, Keyed, seal, unseal

NAME = RegexValidator(r"^[A-Za-z0-9]+([_-][A-Za-z0-9]+)*\Z", "Use letters and digits, with single - or _ between them.")


class McpServer(Keyed):
    """At an address, or started by a command. Set `variables`, its headers or its environment, and `clean` seals them."""

    class Auth(models.TextChoices):
        BEARER = "bearer", "None, or a bearer token"
        OAUTH = "oauth", "OAuth: authorization code"
        CREDENTIALS = "credentials", "OAuth: client credentials"

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=32, validators=[NAME])
    command = models.TextField(blank=True, help_text="With its arguments, quoted as in a shell. It is not sandboxed.")
    auth = models.CharField(max_length=16, choices=Auth, default=Auth.BEARER)
    issuer = models.CharField(max_length=500, blank=True)
    client_id = models.CharField(max_length=500, blank=True)
    scopes = models.CharField(max_length=500, blank=True)
    seconds = models.FloatField(default=60, validators=[MinValueValidator(0.1), MaxValueValidator(3600)])
    enabled = models.BooleanField(default=True)
    shared = models.BooleanField(default=False, help_text="Members use it with your keys")
    sealed_variables = models.TextField(blank=True, editable=False)
    revision = models.UUIDField(default=uuid4, editable=False)  # of the settings: a connection serves one
    listing = models.JSONField(default=dict, blank=True, editable=False)  # what it offered when last asked
    listed = models.UUIDField(default=uuid4, editable=False)  # changes with the listing
    problem = models.TextField(blank=True, editable=False)
    variables = ""

    class Meta:
        ordering = ["name"]
        verbose_name = "MCP server"
        constraints = [models.UniqueConstraint(fields=["user", "name"], name="one_server_of_a_name")]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **options: Any) -> None:
        self.revision, self.listed = uuid4(), uuid4()
        super().save(*args, **options)

    def clean(self) -> None:
        super().clean()
        self.command, self.issuer = self.command.strip(), self.issuer.strip()
        if bool(self.url) == bool(self.command):
            raise ValidationError("Give either an address or a command.")
        if (self.command or self.shared) and not (self.user_id and self.user.is_superuser):
            raise ValidationError("Only the owner defines a server that is a command, or shares one.")
        if self.command:
            self._check_command()
        if self.issuer and not ADDRESS.fullmatch(self.issuer):
            raise ValidationError({"issuer": "Write the address of the authorization server."})
        if not self.api_key.strip() and McpServer.objects.filter(pk=self.pk).exclude(
            issuer=self.issuer, auth=self.auth
        ):
            self.set_key("")  # it was entered for another recipient
        if self.auth == self.Auth.CREDENTIALS and not (self.client_id and self.has_key):
            raise ValidationError("Client credentials need a client ID and its secret.")
        if self.auth != self.Auth.BEARER and self.client_id and not self.issuer:
            raise ValidationError({"issuer": "A client ID needs the authorization server that issued it."})
        if self.variables.strip():
            self.sealed_variables = seal(json.dumps(self._parsed_variables()), self._purpose)
        elif self.sealed_variables and unseal(self.sealed_variables, self._purpose) is None:
            raise ValidationError("Headers are tied to their address. Enter them for the new one.")

    def _check_command(self) -> None:
        try:
            words = shlex.split(self.command)
        except ValueError:
            raise ValidationError({"command": "A quotation mark is not closed."}) from None
        for word in (each for each in words if len(each) < 250):
            if Path(word).resolve().is_relative_to(settings.WORKSPACE_ROOT.resolve()) and not Path(word).is_dir():
                raise ValidationError({"command": "An agent can change that file. Move it out of the workspace."})

    def _parsed_variables(self) -> dict[str, str]:
        lines = [
            re.fullmatch(r"\s*([\w-]+)\s*[=:](.*)", line, re.ASCII)
            for line in self.variables.split("\n")
            if line.strip()
        ]
        if not all(line and (self.command or line[2].strip().isascii()) for line in lines):
            raise ValidationError("Write each variable or header on its own line, as NAME=value.")
        return {line[1]: line[2].strip() for line in lines if line}

    @property
    def _purpose(self) -> str:
        return f"variables {self.url}"

    def opened_variables(self) -> dict[str, str]:
        if (text := unseal(self.sealed_variables, self._purpose) if self.sealed_variables else "{}") is None:
            raise RefusedError(f"The variables of {self} were entered on another installation. Enter them again.")
        return json.loads(text)


class Grant(models.Model):
    """What the MCP library keeps for OAuth: tokens, registrations and sign-ins under way."""

    server = models.ForeignKey(McpServer, models.CASCADE, related_name="grants")
    key = models.CharField(max_length=128)
    sealed = models.TextField()
    expires = models.FloatField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["server", "key"], name="one_grant_of_a_key")]
