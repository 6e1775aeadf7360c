"""The agent's tools for songs."""

from apps.core.registry import PROMPT_SECTIONS, Call, turn_hook
from apps.music.summary import overview
from apps.projects import store
from apps.projects.models import Project
from apps.projects.tools import notes, projects, tracks  # noqa: F401  (importing them declares their tools)
from apps.projects.tools.session import current, saw

PROMPT_SECTIONS.append(
    "You and the user edit the same song in ATRI, a music workstation. What you write appears in their Studio at once, "
    "and one undo takes back your whole turn, so act rather than ask. Change only what was asked for. "
    "Write music with midi_write; text in your reply changes nothing. Write like a musician: suit the style, key and "
    "the instrument's range, and vary phrases and velocities."
)


@turn_hook
def picture(call: Call) -> str:
    if not Project.objects.visible_to(call.user).exists():
        return "The user has no project yet."
    song, revision = store.load(current(call))
    saw(call, revision)
    return overview(song)[:6000]
