from typing import Literal

from apps.core.errors import RefusedError
from apps.core.registry import tool
from apps.core.tooling import Call
from apps.music.patch import Patch
from apps.music.records import Name
from apps.music.summary import few
from apps.projects import candidates
from apps.projects.tools.session import current

MOST = 24
COMPARE = "The user can now compare the candidates in the Studio."


@tool("song")
def candidate(call: Call, action: Literal["start", "finish", "list", "discard"], name: Name | None = None) -> str:
    """Offer alternatives that leave the song untouched. After start, the music tools read and write that candidate, until
    the next start or finish. Starting a known name reopens it. The user compares them and adopts one; you cannot."""
    project, name = current(call, to_edit=action in ("start", "discard")), (name or "").strip()
    named = project.candidates.filter(name=name)
    if action == "list":
        return (
            few(
                (
                    f'"{each.name}" (tracks {sorted(candidates.part_of(each).track_ids)})'
                    for each in project.candidates.all()
                ),
                MOST,
            )
            or "None."
        )
    if action == "finish":
        call.state["candidate"] = None
        empty = few((f'"{each.name}"' for each in project.candidates.all() if not Patch.unpack(each.patch)), MOST)
        advice = f"These change nothing yet, so write or discard them: {empty}." if empty else COMPARE
        return f"Tools act on the song again. {advice}"
    if not name or (action == "discard" and not named.exists()):
        raise RefusedError(f'{action} needs the name of a candidate, such as "Brighter chorus".')
    candidates.announce(project)
    if action == "discard":
        if named.filter(id=call.state.get("candidate") or 0).exists():
            call.state["candidate"] = None
        named.delete()
        return f'Discarded "{name}".'
    if not (found := named.first()):
        if project.candidates.count() >= MOST:
            raise RefusedError(f"A song keeps at most {MOST} candidates. Discard some first.")
        prompt = call.provenance.get("prompt", "")
        found = project.candidates.create(
            name=name, prompt=prompt, agent=call.agent[:200], base=project.revision, patch=Patch().pack()
        )
    call.state["candidate"] = found.id
    return f'Writing the candidate "{name}", on top of the song as it stands.'
