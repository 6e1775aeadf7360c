"""The project that an agent is working on, the candidate that it is writing, and how much it has seen."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from apps.core.errors import MissingError, StaleError
from apps.core.tooling import Call
from apps.music.edits.base import Edit
from apps.music.song import Song
from apps.projects import candidates, store, writing
from apps.projects.guards import Scope, UnseenError
from apps.projects.models import Candidate, Project
from apps.projects.sketches import sketches
from apps.projects.writing import Author

TrackId = Annotated[int, Field(gt=-(10**6), lt=10**6)]
Place = Annotated[str, Field(max_length=30)]  # "9" or "9:2.5"


def current(call: Call, to_edit: bool = False) -> Project:
    """Until one is opened, the user's own that was edited last, or else a shared one."""
    if "project" not in call.state:
        visible = Project.objects.visible_to(call.user)
        if not (project := visible.filter(owner=call.user).first() or visible.first()):
            raise MissingError('There is no project yet. Call project with action "create".')
        make_current(call, project)
    return Project.objects.open(call.user, call.state["project"], to_edit=to_edit)


def make_current(call: Call, project: Project) -> None:
    call.state |= {"project": project.id, "candidate": None}
    saw(call, project.revision)


def open_candidate(call: Call, project: Project) -> Candidate | None:
    if not (id := call.state.get("candidate")):
        return None
    if found := project.candidates.filter(id=id).first():
        return found
    raise MissingError(
        'The user discarded the candidate that you were writing. Start another, or call candidate with "finish".'
    )


def read(call: Call, whole: bool = False) -> Song:
    """The song as this agent's writes find it. The `whole` is loaded at once, as of one revision."""
    project = current(call)
    source: Song | store.StoredSong = store.StoredSong(project)
    if whole:
        source = store.load(project)[0]
    candidate = open_candidate(call, project)
    return candidates.view(source, candidate) if candidate else source if isinstance(source, Song) else Song(source)


def saw(call: Call, revision: int, track_ids: Sequence[int] = ()) -> None:
    """The agent has seen these tracks' notes, or else the whole song."""
    if track_ids:
        call.state["seen_tracks"] = call.state.get("seen_tracks", {}) | {str(id): revision for id in track_ids}
    else:
        call.state |= {"seen": [call.state["project"], revision], "seen_tracks": {}}


def last_seen(call: Call) -> int | None:
    project, revision = call.state.get("seen", (None, None))
    return revision if project == call.state.get("project") else None


def author_of(call: Call) -> Author:
    scope = Scope.model_validate(call.state["scope"]) if call.state.get("scope") else None
    seen = {int(id): revision for id, revision in call.state.get("seen_tracks", {}).items()}
    return Author(call.user, call.agent, call.key, call.group, last_seen(call), scope, call.provenance, seen)


def commit(call: Call, edits: Sequence[Edit], dry_run: bool = False) -> str:
    project = current(call)
    candidate = open_candidate(call, project)
    try:
        if candidate:
            outcome = candidates.extend(candidate, author_of(call), edits, dry_run)
        else:
            outcome = writing.commit(project, author_of(call), edits, call.provenance.get("prompt", ""), dry_run)
    except StaleError as error:
        if not isinstance(error, UnseenError):
            raise StaleError(f"{error} Discard that candidate and start another.") from None
        saw(call, project.revision, [error.track_id])
        raise StaleError(f"{error} Allow for that in what you write, or send this again to go ahead.") from None
    if outcome.step_id:
        drawn = sorted(sketches(outcome.patch, read(call)), key=lambda sketch: not sketch.end)[:4]
        card = {"project": project.id, "change": outcome.revision, "sketches": [each.model_dump() for each in drawn]}
        call.cards.append({"kind": "edit", **card})
    where = (
        "Dry run, nothing was changed. " if dry_run else f'In the candidate "{candidate.name}": ' if candidate else ""
    )
    return where + (outcome.answer or ("Done." if outcome.patch else "That changed nothing."))
