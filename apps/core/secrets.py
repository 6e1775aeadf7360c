"""Secrets at rest. Each is sealed together with what it is for, and opens for nothing else."""

import base64
import os

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from django.utils.crypto import salted_hmac

NONCE = 12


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
