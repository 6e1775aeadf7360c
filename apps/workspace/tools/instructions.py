"""The workspace's standing instructions, as a part of the prompt."""

import re
from itertools import islice

from apps.core.errors import RefusedError
from apps.core.registry import PROMPT_SECTIONS, into
from apps.core.tooling import Call
from apps.workspace import paths, texts

MOST_FILES, MOST_CHARACTERS = 12, 20_000


@into(PROMPT_SECTIONS)
def instructions(call: Call) -> str:
    """CLAUDE.md is often a link to AGENTS.md, or takes it in with @AGENTS.md. Each file is given once."""
    if not call.chat or call.state.get("group_chat"):
        return ""
    names, found = ["AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md"], {}
    for name in islice(names, MOST_FILES):  # the list grows as it is read
        try:
            path = paths.inside(call.user, paths.as_saved(call.user, name))
            text = texts.text_of(path, MOST_CHARACTERS)
        except RefusedError, OSError:
            continue
        if text and path not in found:
            found[path] = f"From the user's {name}:\n{text.strip()}"
            folder = "".join(name.rpartition("/")[:2])
            names += [folder + each for each in re.findall(r"(?<!\S)@([\w./-]+\.md)\b", text, re.IGNORECASE)]
    text = "\n\n".join(found.values())
    return text[:MOST_CHARACTERS] + "\n(Cut short. Read the file for the rest.)" * (len(text) > MOST_CHARACTERS)
