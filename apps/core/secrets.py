"""Secrets at rest. Each is sealed together with what it is for, and opens for nothing else."""

import base64
import os
import re

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.crypto import salted_hmac

from apps.core.errors import RefusedError

NONCE = 12
ADDRESS = re.compile(r"https?://[\w.\[\]:-]+(/[!-~]*)?", re.ASCII)


def _cipher() -> AESGCM:
    return AESGCM(salted_hmac("atri.secrets", "key", algorithm="sha256").digest())


def seal(secret: str, purpose: str) -> str:
    nonce = os.urandom(NONCE)
    return base64.b64encode(nonce + _cipher().encrypt(nonce, secret.encode(), purpose.encode())).decode()


def unseal(sealed: str, purpose: str) -> str | None:
    data = base64.b64decode(sealed)
    try:
        return _cipher().decrypt(data[:NONCE], data[NONCE:], purpose.encode()).decode()
    except InvalidTag:
        return None


class Keyed(models.Model):
    """A service at an address, with a key that opens for that address alone. Set `api_key`, and `clean` seals it."""

    url = models.CharField("address", max_length=500, blank=True)
    sealed_key = models.TextField(blank=True, editable=False)
    api_key = ""

    class Meta:
        abstract = True

    def clean(self) -> None:
        self.url, key = self.url.strip().rstrip("/"), self.api_key.strip()
        if self.url and not ADDRESS.fullmatch(self.url):
            raise ValidationError({"url": "Write an address such as http://localhost:11434/v1, without a password."})
        if not (key.isascii() and key.isprintable()):
            raise ValidationError("A key is one line of plain letters, digits and signs.")
        if key:
            self.set_key(key)
        elif self.sealed_key and unseal(self.sealed_key, self.url) is None:
            raise ValidationError("A key is tied to its address. Enter the key for the new one.")

    @property
    def has_key(self) -> bool:
        return bool(self.sealed_key)

    def set_key(self, key: str) -> None:
        self.sealed_key = seal(key, self.url) if key else ""

    def key(self) -> str:
        if (key := unseal(self.sealed_key, self.url) if self.sealed_key else "") is None:
            raise RefusedError(f"The key of {self} was entered for another address or installation. Enter it again.")
        return key
