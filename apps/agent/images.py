"""Images for models: checked, scaled down, and stored under their hash so that a history never changes."""

import base64
import hashlib
import io
from functools import lru_cache

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from apps.agent.models import Image
from apps.core.errors import RefusedError

LONGEST = 1568  # pixels; providers scale anything larger down


def store(data: bytes, name: str = "That image") -> Image:
    from PIL import Image as Picture
    from PIL import ImageOps

    try:
        with Picture.open(io.BytesIO(data), formats=["PNG", "JPEG", "GIF", "WEBP"]) as opened:
            kind, picture = "JPEG" if opened.format == "JPEG" else "PNG", ImageOps.exif_transpose(opened)
            picture.thumbnail((LONGEST, LONGEST))
            picture.convert("RGB" if kind == "JPEG" else "RGBA").save(made := io.BytesIO(), kind)
    except OSError, ValueError, SyntaxError, Picture.DecompressionBombError:
        raise RefusedError(f"{name} is damaged, too large, or not a PNG, JPEG, GIF or WebP image.") from None
    hash = hashlib.sha256(made.getvalue()).hexdigest()
    if not default_storage.exists(f"images/{hash}"):
        default_storage.save(f"images/{hash}", ContentFile(made.getvalue()))
    return Image(hash=hash, type=f"image/{kind.lower()}")


def read(hash: str) -> bytes:
    with default_storage.open(f"images/{hash}") as file:
        return file.read()


@lru_cache(maxsize=32)
def encoded(hash: str) -> str:
    return base64.b64encode(read(hash)).decode()
