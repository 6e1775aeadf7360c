"""The agent's tools for songs. Importing a module declares its tools."""

from apps.core.registry import PROMPT_SECTIONS
from apps.projects.tools import alternatives, mixing, notes, picture, projects, reading, structure, tracks  # noqa: F401

PROMPT_SECTIONS.append(
    "You and the user edit the same song in ATRI, a music workstation. What you write appears in their Studio at once, "
    "and one undo takes back your whole turn, so act rather than ask. Change only what was asked for, and read a part "
    "before you revise it or write against it. Write music with midi_write; text in your reply changes nothing. "
    "Write like a musician: suit the brief, the style, the key and the instrument's range, and vary phrases and velocities. "
    "After larger changes, listen and mend what it finds. When asked for options, write each as a candidate. "
    'Places are "bar" or "bar:beat", from 1; numbers named start, range or points are quarter notes from 0.'
)
