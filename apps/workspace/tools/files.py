import io
import stat
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Annotated

import regex
from pydantic import Field

from apps.core.errors import MissingError, RefusedError
from apps.core.files import IMAGES
from apps.core.registry import GROUPS, tool
from apps.core.text import Line, Text
from apps.core.tooling import Access, Call, Json
from apps.workspace import changes, paths, searching, texts
from apps.workspace.changes import Change
from apps.workspace.pinned import Pinned

GROUPS["files"] = "read, write, search the workspace"
MOST_LISTED, MOST_CHANGED, MOST_SHOWN, LARGEST_READ = 500, 200, 60_000, 32 * 2**20
Positive = Annotated[int, Field(ge=1, le=2**31)]


def _subject(call: Call, given: Json) -> tuple[str]:
    return (paths.name_of(call.user, paths.inside(call.user, given["path"])),)


def reads(call: Call, given: Json) -> Access:
    return Access(subjects=_subject(call, given))


def _writes(plan: Callable[..., Change]) -> Callable[[Call, Json], Access]:
    return lambda call, given: Access(
        "files", subjects=_subject(call, given), preview=lambda: [plan(call, **given).card()]
    )


def _commit(call: Call, *planned: Change) -> str:
    changes.apply(*planned)
    cards = [each.card() for each in planned]
    call.cards += cards[:20]
    return f"Wrote {', '.join(card['path'] for card in cards)}."


def _listed(lines: list[str], most: int) -> str:
    return "\n".join(lines[:most]) + "\n(There are more. Narrow it down.)" * (len(lines) > most) or "Nothing found."


@tool(group="files", only_in_chat=True, access=reads)
def read(call: Call, path: Line, offset: Positive = 1, limit: Positive = 1000) -> str:
    """Read a text file, an image or a PDF in the workspace. offset and limit count lines, or a PDF's pages."""
    found = paths.inside(call.user, path)
    data = changes.content_of(call.user, found, LARGEST_READ)
    if found.suffix.lower() in IMAGES:
        call.images.append(data)
        return f"The image {path} follows."
    if data.startswith(b"%PDF-"):
        return texts.pdf_text(io.BytesIO(data), offset, limit)
    if (text := texts.decoded(data)) is None:
        raise RefusedError(f'"{path}" is not text, an image or a PDF. It has {len(data):,} bytes.')
    lines, shown, size = text.removesuffix("\n").split("\n") if text else [], [], 0
    for number, line in enumerate(lines[offset - 1 : offset - 1 + limit], offset):
        shown.append(f"{number}\t{line[:2000]}{'…' * (len(line) > 2000)}")
        if (size := size + len(shown[-1])) > MOST_SHOWN:
            break
    if (following := offset + len(shown)) <= len(lines):
        shown.append(f"(Next: offset {following}, of {len(lines)} lines.)")
    return "\n".join(shown) or f"It has {len(lines)} lines."


def _written(call: Call, path: str, content: str) -> Change:
    change = Change.of(call.user, paths.inside(call.user, path), may_be_new=True)
    change.new = content
    return change


@tool("files", group="files", only_in_chat=True, access=_writes(_written))
def write(call: Call, path: Line, content: Text) -> str:
    """Make a text file, with its folders, or replace all of one."""
    return _commit(call, _written(call, path, content))


def _edited(call: Call, path: str, old: str, new: str, every: bool) -> Change:
    change = Change.of(call.user, paths.inside(call.user, path))
    if not (count := change.old.count(old := texts.plain(old)) if old else 0):
        raise MissingError("The file does not have that text. Read it again, and copy the text without line numbers.")
    if count > 1 and not every:
        raise RefusedError(f"That text is there {count} times. Give more of what surrounds it, or set every.")
    if count * len(new) > changes.LARGEST:
        raise RefusedError("That would make the file too large.")
    change.new = change.old.replace(old, new)
    return change


@tool("files", group="files", only_in_chat=True, access=_writes(_edited))
def edit(call: Call, path: Line, old: Text, new: Text, every: bool = False) -> str:
    """Replace an exact piece of a file, which must be there once unless every is set."""
    return _commit(call, _edited(call, path, old, new, every))


def _replaced(call: Call, find: str, to: str, path: str, glob: str, is_regex: bool) -> list[Change]:
    planned: list[Change] = []
    with searching.patterns():
        wanted = regex.compile(find if is_regex else regex.escape(find), regex.MULTILINE)
        for change in searching.text_files(call, path, glob):
            if len(wanted.findall(change.old, timeout=searching.MATCH_SECONDS)) * len(to) > changes.LARGEST:
                raise RefusedError(f"That would make {change.path.name} too large.")
            change.new = wanted.sub(to if is_regex else lambda _: to, change.old, timeout=searching.MATCH_SECONDS)
            planned += [change] * (change.new != change.old)
            if len(planned) > MOST_CHANGED:
                raise RefusedError(f"That would change over {MOST_CHANGED} files. Narrow it with path or glob.")
    return planned


def _replaces(call: Call, given: Json) -> Access:
    planned = _replaced(call, **given)
    names = tuple(paths.name_of(call.user, each.path) for each in planned)
    return Access("files", subjects=names, preview=lambda: [each.card() for each in planned[:20]])


@tool("files", group="files", only_in_chat=True, access=_replaces)
def replace(
    call: Call,
    find: Annotated[Line, Field(min_length=1)],
    to: Line,
    path: Line = "",
    glob: Line = "",
    is_regex: bool = False,
) -> str:
    """Find and replace across the text files under a path. With is_regex, to may hold \\1."""
    if not (planned := _replaced(call, find, to, path, glob, is_regex)):
        raise MissingError("No file has that text.")
    return _commit(call, *planned)


@tool(group="files", only_in_chat=True, access=reads)
def grep(
    call: Call,
    pattern: Line,
    path: Line = "",
    glob: Line = "",
    ignore_case: bool = False,
    context: Annotated[int, Field(ge=0, le=20)] = 0,
    limit: Annotated[int, Field(ge=1, le=2000)] = 200,
) -> str:
    """Search file contents for a regular expression. glob narrows it by name, as in *.md."""
    return _listed(searching.grep(call, pattern, path, glob, ignore_case, context, limit), limit)


@tool(group="files", only_in_chat=True, access=reads)
def glob(call: Call, pattern: Line, path: Line = "") -> str:
    """Find files by name, as in *.mid or songs/**/*.{wav,flac}."""
    with searching.patterns():
        found = list(islice(searching.files(call, path, pattern), MOST_LISTED + 1))
    return _listed([paths.name_of(call.user, each) for each in found], MOST_LISTED)


def _tree(folder: Pinned, depth: int, indent: str = "") -> Iterator[str]:
    for name, facts in folder.entries():
        is_folder = stat.S_ISDIR(facts.st_mode)
        yield (
            indent
            + name
            + ("/" if is_folder else " (link)" if stat.S_ISLNK(facts.st_mode) else f" ({facts.st_size:,})")
        )
        if is_folder and depth > 1 and name not in paths.SKIPPED:
            yield from _tree(folder / name, depth - 1, indent + "  ")


@tool(group="files", only_in_chat=True, access=reads)
def list_(call: Call, path: Line = "", depth: Annotated[int, Field(ge=1, le=20)] = 1) -> str:
    """List a folder, with sizes in bytes. A greater depth gives a tree."""
    if not (folder := paths.inside(call.user, path)).is_dir():
        raise MissingError(f'There is no folder "{path}".')
    return _listed(list(islice(_tree(folder, depth), MOST_LISTED + 1)), MOST_LISTED)
