"""How things stand as a turn starts, and taking a turn back."""

import json
from collections import defaultdict

from apps.core.errors import MissingError
from apps.core.prepared import prepared
from apps.core.registry import REWIND_HOOKS, TURN_HOOKS, into
from apps.core.tooling import Call
from apps.music.song import Song
from apps.music.summary import few, overview
from apps.projects import history, store
from apps.projects.models import Change, Project, ProjectRole, Step
from apps.projects.tools.session import current, last_seen, saw
from apps.projects.writing import Author

MOST = 6000  # characters about the song
_by_hand = prepared(
    lambda project, since: (
        Change.objects.filter(project=project, number__gt=since, agent="")
        .order_by("number")
        .values_list("author__username", "kind", "step__label", "step__track_ids")
    )
)


@into(TURN_HOOKS)
def picture(call: Call) -> str:
    try:
        since, project = last_seen(call), current(call)
    except MissingError:
        if Project.objects.visible_to(call.user).exists():
            return "The project of this chat is gone, or is no longer shared with the user. Open another."
        return "The user has no project yet."
    if not call.state.get("steering"):
        call.state["candidate"] = None
        saw(call, project.revision)
    song = store.load(project)[0]
    lines = [overview(song)[:MOST], *_place(call, song)]
    lines += ["The user may view this project, but not change it."] * (project.role_of(call.user) == ProjectRole.VIEWER)
    if since is not None:
        lines += _deeds(project.id, since, call.user.username)
    return "\n".join(lines)


def _deeds(project: int, since: int, own_name: str) -> list[str]:
    done: dict[str, list[str]] = defaultdict(list)
    for name, kind, label, tracks in dict.fromkeys(_by_hand(project, since)):
        where = f" (tracks {few(map(str, ids), 6)})" if (ids := json.loads(tracks)) else ""
        who = "the user" if name == own_name else f"the member {name}" if name else "a former member"
        done[who].append(f"{'undid ' * (kind == 'undo')}{'redid ' * (kind == 'redo')}{label}{where}")
    deeds = few(f"{who} did: {few(own)}" for who, own in done.items())
    return [f"Since you last read the song, {deeds}."] if done else []


def _place(call: Call, song: Song) -> list[str]:
    lines, meter = [], song.meter
    if (playhead := call.state.get("playhead")) is not None:
        lines.append(f"The playhead is at {meter.position(playhead)}.")
    if selection := call.state.get("selection"):
        where = f", {meter.describe(selection['start'], selection['end'])}" if selection["end"] else ""
        ids = selection["note_ids"]
        notes = f", {len(ids)} notes{f' with ids {ids}' * (len(ids) <= 64)}" if ids else ""
        lines.append(f"The user has selected tracks {selection['track_ids']}{where}{notes}.")
    return lines + ["This turn is confined to that selection: edits outside it are refused."] * bool(
        call.state.get("scope")
    )


@into(REWIND_HOOKS)
def take_back(call: Call) -> None:
    projects = Project.objects.visible_to(call.user).values("id")
    for step in Step.objects.filter(project__in=projects, author=call.user, group=call.group, undone=False):
        history.undo(step.project, Author(call.user, key=f"{call.key} {step.id}"), step.id)
