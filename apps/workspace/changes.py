"""Changing a text file: worked out first, so that it can be shown, and then written whole."""

import difflib
import io
from dataclasses import dataclass
from typing import Any

from apps.accounts.quotas import check_storage
from apps.core.errors import MissingError, RefusedError
from apps.core.tooling import Json
from apps.workspace import paths, texts
from apps.workspace.pinned import Pinned

LARGEST, LONGEST_DIFF, MOST_COMPARED = 8 * 2**20, 20_000, 4000


def content_of(user: Any, path: Pinned, most: int = LARGEST) -> bytes:
    name = paths.name_of(user, path)
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except FileNotFoundError:
        raise MissingError(f'There is no file "{name}".') from None
    except IsADirectoryError:
        raise RefusedError(f'"{name}" is a folder.') from None
    if len(data) > most:
        raise RefusedError(f'"{name}" is over {most // 2**20} MB, which is too large for this.')
    return data


@dataclass
class Change:
    user: Any
    path: Pinned
    saved: bytes
    old: str
    new: str

    @classmethod
    def of(cls, user: Any, path: Pinned, may_be_new: bool = False) -> Change:
        saved = b"" if may_be_new and not path.exists() else content_of(user, path)
        if (text := texts.decoded(saved)) is None:
            raise RefusedError(f'"{paths.name_of(user, path)}" is not a text file.')
        return cls(user, path, saved, text, text)

    def card(self) -> Json:
        old, new = self.old.splitlines(), self.new.splitlines()
        if len(set(old) ^ set(new)) > MOST_COMPARED:  # comparing would take the square of that
            lines = [f"@@ -1,{len(old)} +1,{len(new)} @@", *(f"-{x}" for x in old[:100]), *(f"+{x}" for x in new), "…"]
        else:
            lines = list(difflib.unified_diff(old, new, n=2, lineterm=""))[2:]
        diff = "\n".join(lines)
        diff = diff[:LONGEST_DIFF] + "\n…" * (len(diff) > LONGEST_DIFF)
        return {"kind": "diff", "path": paths.name_of(self.user, self.path), "diff": diff}


def apply(*changes: Change) -> None:
    """Nothing is written if one of them cannot be encoded, or has no room."""
    made = [texts.encoded(each.new, each.saved) for each in changes]
    if any(len(data) > LARGEST for data in made):
        raise RefusedError(f"A text file is at most {LARGEST // 2**20} MB.")
    if (more := sum(map(len, made)) - sum(len(each.saved) for each in changes)) > 0:
        check_storage(changes[0].user, more)
    for change, data in zip(changes, made, strict=True):
        change.path.store(io.BytesIO(data))
