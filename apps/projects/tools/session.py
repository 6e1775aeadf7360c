"""The project that an agent is working on, and how much of it the agent has seen."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from apps.core.errors import MissingError, StaleError
from apps.core.registry import Call
from apps.music.edits.base import Edit
from apps.projects import writing
from apps.projects.guards import Scope
from apps.projects.models import Project
from apps.projects.writing import Author

TrackId = Annotated[int, Field(gt=-(10**6), lt=10**6)]


def current(call: Call) -> Project:
    """Until one is opened, the project that was edited last."""
    if "project" in call.state:
        return Project.objects.open(call.user, call.state["project"])
    if not (project := Project.objects.visible_to(call.user).first()):
        raise MissingError('There is no project yet. Call project with action "create".')
    make_current(call, project)
    return project


def make_current(call: Call, project: Project) -> None:
    call.state["project"] = project.id
    saw(call, project.revision)


def saw(call: Call, revision: int) -> None:
    call.state["seen"] = [call.state["project"], revision]


def author_of(call: Call) -> Author:
    project, revision = call.state.get("seen", (None, None))
    base = revision if project == call.state.get("project") else None
    scope = Scope.model_validate(call.state["scope"]) if call.state.get("scope") else None
    return Author(call.user, call.agent, call.key, call.group, base, scope, call.provenance)


def commit(call: Call, edits: Sequence[Edit], dry_run: bool = False) -> writing.Outcome:
    project = current(call)
    try:
        return writing.commit(project, author_of(call), edits, call.provenance.get("prompt", ""), dry_run)
    except StaleError as error:
        saw(call, project.revision)
        raise StaleError(f"{error} Keep them in what you write, or send this again to replace them.") from None
