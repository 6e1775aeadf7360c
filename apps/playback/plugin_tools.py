"""The agent's way to plugins and to freezing."""

from typing import Annotated, Any, Literal

from pydantic import Field

from apps.core.errors import RefusedError
from apps.core.registry import GROUPS, tool
from apps.core.tooling import Access, Call
from apps.music.edits.base import Edit
from apps.music.edits.mixing import AddDevice
from apps.music.edits.recording import Freeze
from apps.music.edits.tracks import UpdateTrack
from apps.music.records import Hosted, Name, Plugin
from apps.playback.models import Host
from apps.projects.tools.session import TrackId, author_of, commit, current, open_candidate

GROUPS["plugins"] = "the user's VST3 plugins, freezing"


def _describe(plugin: dict[str, Any]) -> str:
    lines = [f'Set these from 0 to 1 with mix (as `synth`, or as the effect "plugin") or automate. {plugin["name"]}:']
    for param in plugin["params"]:
        marks = param["marks"]
        places = range(0, len(marks), 1 if param["is_stepped"] else len(marks) // 4)
        shown = ", ".join(
            f"{at / (len(marks) - 1):.3g}={marks[at].rstrip('0').rstrip('.') if '.' in marks[at] else marks[at]}"
            for at in places
        )
        lines.append(f"{param['name']} (default {param['default']:.3g}): {shown} {param['unit']}".strip())
    return "\n".join(lines)


@tool("song", group="plugins", access=lambda call, given: Access() if given["track_id"] is None else Access("song"))
def plugin(
    call: Call,
    name: Name | None = None,
    track_id: Annotated[TrackId | None, Field(description="Puts it on this track")] = None,
) -> str:
    """List the user's plugins or, with a name, one's parameters. An instrument replaces the track's; an effect is added."""
    known = {each["name"].lower(): each for host in Host.objects.playing_for(call.user) for each in host.plugins}
    listed = ", ".join(
        f"{each['name']} ({'instrument' if each['is_instrument'] else 'effect'})" for each in known.values()
    )
    listed = listed or "No plugins have been scanned. The user can do that in Settings, Sound."
    if not name:
        return listed
    if not (found := known.get(name.lower())):
        raise RefusedError(f'There is no plugin "{name}". {listed}')
    if track_id is None:
        return _describe(found)
    own = Plugin(**{field: found[field] for field in ("format", "name", "vendor", "version", "id")})
    edit: Edit = AddDevice(track_id=track_id, effect="plugin", plugin=own)
    if found["is_instrument"]:
        edit = UpdateTrack(track_id=track_id, instrument=Hosted(plugin=own))
    return f"{commit(call, [edit])}\n{_describe(found)}"


@tool("song", "projects", group="plugins")
def freeze(call: Call, track_id: TrackId, action: Literal["freeze", "unfreeze"] = "freeze") -> str:
    """A frozen track plays a render of itself, on any host. Its notes, sound and effects cannot change until it is unfrozen."""
    from apps.playback import freezing  # numba is slow to import

    if action == "unfreeze":
        return commit(call, [Freeze(track_id=track_id, audio=None)])
    if open_candidate(call, project := current(call)):
        raise RefusedError("Finish the candidate first.")
    return freezing.freeze(project, author_of(call), track_id, call.check)
