"""Files that go with a message: those attached to it, and those that it names as @path."""

import re
from contextlib import suppress

from apps.agent import images
from apps.agent.models import Message
from apps.core.errors import RefusedError
from apps.core.files import IMAGES
from apps.core.tooling import Call
from apps.workspace import paths
from apps.workspace.texts import text_of

MENTION = re.compile(r'(?<!\S)@(?:"([^"\n]+)"|(\S*[^\s.,;:!?)]))')
MOST_FILES, MOST_TEXT, LARGEST_IMAGE = 20, 20_000, 30 * 2**20


def attach(call: Call, message: Message, files: list[str]) -> str:
    """Gives the message its files and images. Returns what the model is told of the others."""
    found, lines = {name: paths.existing(call, name) for name in files}, []
    for quoted, bare in MENTION.findall(message.text)[:MOST_FILES]:
        with suppress(RefusedError, OSError):  # it may be a person's name, or a beat
            found[quoted or bare] = paths.existing(call, quoted or bare)
    for name, path in found.items():
        if path.suffix.lower() in IMAGES:
            with path.open("rb") as file:
                message.images.append(images.store(file.read(LARGEST_IMAGE), name))
        elif (text := text_of(path, MOST_TEXT + 1)) is not None:
            lines.append(f'<file path="{name}">\n{text[:MOST_TEXT]}{"(cut short)" * (len(text) > MOST_TEXT)}\n</file>')
        else:
            lines.append(f'The user attached "{name}" ({path.stat().st_size:,} bytes). Tools take it by that path.')
    message.files = list(found)
    return "\n".join(lines)
