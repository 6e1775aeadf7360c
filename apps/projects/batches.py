"""A person's edits, as they come in a request or on a song's socket."""

import time
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from apps.accounts.models import User
from apps.core.pressure import pressure
from apps.music.edits import AnyEdit
from apps.music.records import Name
from apps.projects import writing
from apps.projects.models import Project
from apps.projects.writing import Author

Key = Annotated[Name, Field(min_length=1, description="Sending the same key again changes nothing")]


class Edits(BaseModel):
    model_config = ConfigDict(cache_strings="keys")  # no two have the same `key`

    edits: Annotated[list[AnyEdit], Field(min_length=1, max_length=10_000)]
    key: Key
    base: Annotated[int | None, Field(ge=0, lt=2**31, description="The revision that the edits were made on")] = None
    group: Annotated[Name, Field(description="Requests that share a group are undone together")] = ""
    dry_run: bool = False

    def commit(self, user: User, project_id: int) -> writing.Outcome:
        pressure.edited = time.monotonic()
        author = Author(user, key=self.key, group=self.group, base=self.base)
        return writing.commit(Project.objects.open(user, project_id), author, self.edits, dry_run=self.dry_run)
