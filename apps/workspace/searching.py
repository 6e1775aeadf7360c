"""Finding files by name and by content."""

import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice

import regex
from wcmatch import glob

from apps.core.errors import MissingError, RefusedError
from apps.core.tooling import Call
from apps.music.encodings import encoding_of
from apps.workspace import paths, sandbox
from apps.workspace.changes import Change
from apps.workspace.pinned import Pinned
from apps.workspace.processes import Process

SECONDS, MATCH_SECONDS, WIDEST = 60, 2, 300


@contextmanager
def patterns() -> Iterator[None]:
    try:
        yield
    except (regex.error, IndexError) as error:
        raise RefusedError(f"That is not a usable pattern: {error}.") from None
    except TimeoutError:
        raise RefusedError("That pattern takes too long to match. Use a simpler one.") from None


def files(call: Call, path: str, pattern: str) -> Iterator[Pinned]:
    """A pattern with no slash matches a name at any depth."""
    if (start := paths.inside(call.user, path)).is_file():
        yield start
        return
    if not start.is_dir():
        raise MissingError(f'There is no folder "{path}".')
    flags = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.MATCHBASE | glob.FORCEUNIX
    wanted = [regex.compile(each) for each in glob.translate(pattern.removeprefix("./") or "*", flags=flags)[0]]
    for found, facts in paths.walk(start):
        call.check()
        name = found.as_posix()[len(start.as_posix()) + 1 :]
        if stat.S_ISREG(facts.st_mode) and any(each.match(name, timeout=MATCH_SECONDS) for each in wanted):
            yield found


def text_files(call: Call, path: str, pattern: str) -> Iterator[Change]:
    for found in files(call, path, pattern):
        with suppress(RefusedError):
            yield Change.of(call.user, found)


def grep(call: Call, pattern: str, path: str, names: str, ignores_case: bool, context: int, most: int) -> list[str]:
    """Lines as path:number:text. One more than `most`, if there are more."""
    if not (start := paths.inside(call.user, path)).exists():
        raise MissingError(f'There is no file or folder "{path}".')
    if not (pattern.isascii() and (program := shutil.which("rg"))):  # it would miss such letters in an old encoding
        with patterns():
            return list(islice(_by_python(call, pattern, path, names, ignores_case, context), most + 1))
    options = ["--no-config", "--no-ignore", "--hidden", "--crlf", "--no-messages", "--path-separator=/", "-nH"]
    options += [f"-C{context}", f"-M{WIDEST}", "--max-columns-preview", *["-i"] * ignores_case]
    options += [f"--glob={each}" for each in (*filter(None, [names]), *(f"!{name}" for name in paths.SKIPPED))]
    command = [program, *options, f"--regexp={pattern}", "--", paths.name_of(call.user, start)]
    process = Process(sandbox.launch(command, paths.root_of(call.user), also=[program]), talks=True)
    with process.limited(call, SECONDS):
        lines = [_shown(line) for line in islice(process.lines, most + 1)]
    if not lines and (trouble := process.take()):
        raise RefusedError(trouble)
    return lines + [f"(The search was ended after {SECONDS} s.)"] * process.is_late


def _shown(line: bytes) -> str:
    return line.decode(encoding_of(line), "replace").rstrip().removeprefix("./")


def _by_python(call: Call, pattern: str, path: str, names: str, ignores_case: bool, context: int) -> Iterator[str]:
    wanted = regex.compile(pattern, regex.IGNORECASE * ignores_case)
    for file in text_files(call, path, names):
        lines = file.old.removesuffix("\n").split("\n")
        hits = {at for at, line in enumerate(lines) if wanted.search(line, timeout=MATCH_SECONDS)}
        for at in sorted({n for hit in hits for n in range(max(0, hit - context), min(len(lines), hit + context + 1))}):
            yield (":" if at in hits else "-").join(
                [paths.name_of(call.user, file.path), str(at + 1), lines[at][:WIDEST]]
            )
