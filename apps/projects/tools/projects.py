from typing import Annotated, Literal

from pydantic import Field

from apps.core.errors import MissingError, RefusedError
from apps.core.registry import tool
from apps.core.tooling import Access, Call, Json
from apps.music import formats
from apps.music.edits.base import Edit
from apps.music.edits.head import SetMarker, SetMeter, SetTempo, UpdateSong
from apps.music.records import Name, Prose
from apps.music.song import Song
from apps.music.summary import describe_head, few, overview
from apps.music.time import Bpm, parse_meter
from apps.projects import creation, exports, history, sharing, store, versions
from apps.projects.models import Project
from apps.projects.tools.session import author_of, commit, current, make_current, read
from apps.workspace import paths


def _access(call: Call, given: Json) -> Access:
    """An export overwrites nothing of the user's, so it need not ask."""
    action = given["action"]
    if action in ("list", "open"):
        return Access() if action == "list" else Access("chat")
    is_long = action in ("import", "export", "duplicate")
    return Access(
        "files" if action == "delete" or given["with_files"] else "projects" if is_long else "song", subjects=(action,)
    )


@tool("song", "projects", "files", access=_access)
def project(
    call: Call,
    action: Literal[
        "list",
        "create",
        "open",
        "update",
        "import",
        "export",
        "undo",
        "redo",
        "duplicate",
        "delete",
        "save_version",
        "restore_version",
    ],
    title: Annotated[Name | None, Field(description="For open, picks the project")] = None,
    path: Annotated[
        str | None,
        Field(
            description="For import and export. The ending picks the format: .mid .dawproject .atri .wav .flac .mp3 .ogg"
        ),
    ] = None,
    tempo: Bpm | None = None,
    meter: Annotated[str | None, Field(description='Such as "3/4"')] = None,
    key: Annotated[Name | None, Field(description='Such as "Eb major"')] = None,
    brief: Annotated[Prose | None, Field(description="Replaces the goal, style, references and constraints")] = None,
    with_files: Annotated[bool, Field(description="Let an imported .json use the audio beside it")] = False,
) -> str:
    """Manage projects. create, open and import make a project the current one; a new one has no tracks.
    create and update take title, tempo, meter, key and brief. undo takes back an agent's last step. Versions go by title."""
    settings: list[Edit] = [SetTempo(bpm=tempo)] if tempo else []
    settings += [SetMeter.model_validate(parse_meter(meter))] if meter else []
    settings += [SetMarker(lane="keys", tick=0, text=key)] if key else []
    settings += [UpdateSong(brief=brief)] if brief is not None else []
    if settings and action not in ("create", "update"):
        raise RefusedError('tempo, meter, key and brief go with the action "create" or "update".')
    if call.state.get("candidate") and action not in ("list", "update", "open", "create", "import"):
        raise RefusedError(f'{action} acts on the song itself. Call candidate with "finish" first.')
    if action == "list":
        found = Project.objects.visible_to(call.user)
        return (
            few((f'"{p.title}" (#{p.id}{", current" * (p.id == call.state.get("project"))})' for p in found), 100)
            or "No projects yet."
        )
    if action in ("undo", "redo"):
        return (history.undo if action == "undo" else history.redo)(current(call), author_of(call)).answer
    if action == "update":
        commit(call, [UpdateSong(title=title), *settings])
        return describe_head(read(call))
    if action.endswith("_version"):
        return _version(call, action == "save_version", (title or "").strip())
    if action == "delete":
        gone = _find(call, title)
        if call.state.get("scope") or any(track.locked for track in Song(store.StoredSong(gone)).tracks):
            raise RefusedError(
                "The user has confined this turn or locked a track, so only they can delete that project."
            )
        sharing.discard(gone, call.user)
        return f'Deleted "{gone.title}". The user can restore it on the Projects page.'
    if action == "duplicate":
        return _enter(call, creation.duplicate(author_of(call), current(call), title), [])
    if action == "open":
        return _enter(call, _find(call, title), [])
    if action == "create":
        song = Song.new((title or "").strip() or "Untitled")
        for setting in settings:
            setting.apply(song)
        return _enter(call, creation.create(author_of(call), song), [])
    if not path:
        raise RefusedError(f'{action} needs a path, such as "song.mid".')
    if action == "export":
        return exports.WRITER[0](call, path)
    source = paths.resolve(call, path)
    with formats.opened(source if source.is_dir() else paths.existing(call, path), with_files) as songs:
        UpdateSong(title=title).apply(songs[0][0])
        return _enter(call, *creation.bring_in(author_of(call), songs))


def _version(call: Call, saves: bool, name: str) -> str:
    project = current(call, to_edit=True)
    if saves and name:
        project.versions.create(name=name, revision=project.revision)
        return f'Saved the version "{name}".'
    if version := project.versions.filter(name=name).last():
        return versions.restore(version, author_of(call)).answer
    raise MissingError(
        f"Give the version's name as title. There are: {few(each.name for each in project.versions.all()) or 'none'}."
    )


def _find(call: Call, title: str | None) -> Project:
    """By its title or its #number. Of several with one title, the one edited last."""
    projects = list(Project.objects.visible_to(call.user))
    wanted = (title or "").strip()
    for fold in (str, str.casefold):
        for found in projects:
            if fold(wanted) in (fold(found.title), f"#{found.id}"):
                return found
    titles = few((f'"{found.title}"' for found in projects), 30)
    raise MissingError(f'No project has the title "{wanted}". There are: {titles or "none"}.')


def _enter(call: Call, project: Project, remarks: list[str]) -> str:
    make_current(call, project)
    return "\n".join([overview(store.load(project)[0]), *remarks])
