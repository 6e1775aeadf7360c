import json
import re
import shutil
from dataclasses import replace
from typing import Annotated

from django.core.cache import cache
from pydantic import Field, TypeAdapter

from apps.accounts.quotas import check_storage
from apps.core import registry
from apps.core.errors import ForbiddenError, RefusedError
from apps.core.registry import GROUPS, tool
from apps.core.text import Text
from apps.core.tooling import Access, Answer, Call, Json, Touch
from apps.workspace import gateway, paths, sandbox, terminals
from apps.workspace.processes import Process

GROUPS["shell"] = "bash, terminal, Python that calls tools"
MOST_CALLS = 1000
Seconds = Annotated[float, Field(gt=0, le=600)]
REQUEST = TypeAdapter(tuple[str, str])
BETWEEN_COMMANDS = re.compile(r"\$\(|[;|\n\r()`]|(?<![<>])&(?!>)")
DESTRUCTIVE = re.compile(
    r"""(?<![\w.-])(?:
        (?:rm|rmdir|unlink|shred|truncate|wipefs|mkfs[.\w]*|del|erase|rd|Remove-Item)(?![\w.=/-])
        | dd\s.{0,300}\bof= | find\s.{0,300}\s-delete | rsync\s.{0,300}\s--(?:del|remove)
        | (?:mv|cp)\s.{0,300}/dev/null | (?:chmod|chown)\s+-\w*R
        | git\s(?:.{0,300}\s)?(?:clean|restore|filter-branch|stash\s+(?:drop|clear)|reflog\s+expire
            | (?:reset|checkout|switch|push|branch)\s(?:.{0,300}\s)?
              (?:--hard|--force\S*|--delete|--discard\S*|-[fD]|--|\.|\+\S+))(?!\S)
    ) | ^:?\s*>[^>&] | \b(?:rmtree|os\.remove|\w*\.unlink|rmSync)\b""",
    re.VERBOSE,
)


def _access(call: Call, text: str, has_network: bool) -> Access:
    """Rules see each simple command by itself, so that allowing `git *` allows nothing that is joined to it."""
    if not sandbox.kind() and not call.user.is_superuser:
        raise ForbiddenError("This server has no sandbox, so only its owner can run commands.")
    commands = [" ".join(each.split()) for each in BETWEEN_COMMANDS.split(text.replace("\\\n", "")) if each.strip()]
    destroys = any(DESTRUCTIVE.search(re.sub(r"""["'\\]""", "", each)) for each in commands)
    if text and not destroys and not call.user.is_superuser and not cache.get(key := f"has-room-{call.user.pk}"):
        check_storage(call.user, 0)  # not for every command, as it counts every file
        cache.set(key, True, 10)
    concerns = {"destroys": destroys, "network": has_network, "unsandboxed": not sandbox.kind()}
    touches: list[Touch] = ["shell", "outside"] if has_network else ["shell"]
    return Access(
        *touches,
        subjects=(*dict.fromkeys(commands), *["(network)"] * has_network),
        always_asks=destroys or not sandbox.kind(),
        preview=lambda: [{"kind": "concern", "about": name} for name, holds in concerns.items() if holds],
    )


def _outcome(process: Process, seconds: float) -> str:
    output = process.take().rstrip()
    if process.is_late:
        raise RefusedError(f"{output}\n(Ended at the limit of {seconds:g} s.)".lstrip())
    if code := process.child.returncode:
        raise RefusedError(f"{output}\n(Exit code {code}.)".lstrip())
    return output


@tool(
    "shell",
    "outside",
    group="shell",
    only_in_chat=True,
    access=lambda call, given: _access(call, given["command"], given["network"]),
)
def bash(call: Call, command: Text, seconds: Seconds = 120, network: bool = False) -> str:
    """Run a command in the workspace, in a fresh sandbox with git and python. network allows public HTTP and HTTPS."""
    if not (program := "bash" if sandbox.kind() else shutil.which("bash")):
        raise RefusedError("bash is not installed. On Windows, it comes with Git.")
    with gateway.opened(network) as way_out:
        process = Process(sandbox.launch([program, "--norc", "-c", command], paths.root_of(call.user), gateway=way_out))
        with process.limited(call, seconds):
            process.child.stdin.close()
            process.ended.wait()
    return _outcome(process, seconds)


def _typing(call: Call, given: Json) -> Access:
    """A terminal that has the network has it for every line."""
    if not given["input"]:
        return Access("projects")  # reading on, Ctrl+C and closing need not ask
    current = call.chat and not given["close"] and terminals.of(call)
    return _access(call, given["input"], given["network"] or bool(current and current.has_network))


@tool("shell", "outside", group="shell", only_in_chat=True, access=_typing)
def terminal(
    call: Call,
    input: Text = "",
    seconds: Seconds = 10,
    interrupt: bool = False,
    close: bool = False,
    network: bool = False,
) -> str:
    """Type a line into this chat's lasting shell, and wait up to seconds for its prompt. With no input, read on.
    interrupt sends Ctrl+C, and close ends the shell, before any input. Turning network on starts a new shell."""
    if close:
        terminals.close(call)
    current, note = terminals.of(call), ""
    if input and (not current or (network and not current.has_network)):
        current, note = terminals.start(call, network), "(A new terminal.)\n"
    if not current:
        return "No terminal is open."
    stopped = current.type(call, "\x03", seconds) if interrupt else ""
    if interrupt and not input:
        return stopped
    return note + stopped + current.type(call, input and input.removesuffix("\n") + "\n", seconds)


def _nested(call: Call, number: int, name: str, arguments: str) -> Answer:
    """The approval that this call got is not passed on."""
    found = registry.TOOLS.get(name)
    if name == "run_code" or (found and found.only_in_chat and "chat" in found.touches):
        return Answer(f"Code cannot call {name}. Call it as a tool of its own.", True)
    return registry.run_tool(replace(call, key=f"{call.key}/{number}", answer=None), name, arguments)


@tool("shell", group="shell", only_in_chat=True, access=lambda call, given: _access(call, "", False))
def run_code(call: Call, code: Text, seconds: Seconds = 60) -> str:
    """Run Python, with numpy, for generated parts such as Euclidean rhythms or canons, and get what it prints.
    It has no files or network, but tools.NAME(argument=...) calls your tools, returning text or raising ToolError."""
    process = Process(sandbox.launch(sandbox.python("runner"), None), talks=True)
    with process.limited(call, seconds):
        process.send(json.dumps(code) + "\n")
        for number, line in enumerate(process.lines):
            call.check()
            if number >= MOST_CALLS:
                raise RefusedError(f"The code was ended after {MOST_CALLS} tool calls, which all stand.")
            process.send(json.dumps(_nested(call, number, *REQUEST.validate_json(line))) + "\n")
        process.ended.wait()
    return _outcome(process, seconds)
