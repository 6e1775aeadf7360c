import io
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from django.db.models import Sum
from django.db.models.functions import Length

from apps.accounts.models import User
from apps.accounts.quotas import MEASURES, check_storage
from apps.core.errors import MissingError, RefusedError
from apps.core.registry import COMMAND_SOURCES, PROMPT_SECTIONS, ROLE_SOURCES, Prompt, Role, into, tool
from apps.core.tooling import Call
from apps.skills import catalog
from apps.skills.catalog import Entry
from apps.skills.frontmatter import Definition, slug
from apps.skills.models import Skill, SkillFile, SkillKind
from apps.workspace import paths, texts

ROOM = 4000  # characters of the prompt, however many skills there are
OURS = {  # for the tool names of other agents, in lower case
    "bash": ["bash", "terminal"],
    "edit": ["edit", "replace"],
    "multiedit": ["edit", "replace"],
    "ls": ["list"],
    "glob": ["glob", "list"],
    "webfetch": ["web_fetch"],
    "websearch": ["web_search"],
    "todowrite": ["todo"],
    "askuserquestion": ["ask_user"],
    "task": ["delegate"],
    "agent": ["delegate"],
}


def _ours(names: list[str]) -> list[str]:
    found = []
    for each in names:
        name, bracket, subject = each.partition("(")
        subject = subject.removeprefix("domain:").removeprefix("./").replace(":*)", "*)")
        if name.startswith("mcp__"):
            found.append(name if name.count("__") > 1 else f"{name}__*")
        else:
            found += [own + bracket + subject for own in OURS.get(name.lower(), [name.lower()])]
    return found


@into(MEASURES)
def stored_bytes(user: User) -> int:
    rows = {"source": Skill.objects.filter(user=user), "content": SkillFile.objects.filter(skill__user=user)}
    return sum(each.aggregate(size=Sum(Length(field), default=0))["size"] for field, each in rows.items())


@into(ROLE_SOURCES)
def roles(user: User) -> Iterator[Role]:
    for _, agent in catalog.usable(user, SkillKind.AGENT):
        tools = None if agent.tools is None else _ours(agent.tools)
        role = Role(agent.name, agent.description, agent.body, tools, _ours(agent.denied), model=agent.model)
        yield replace(role, rounds=agent.rounds) if agent.rounds else role


@into(PROMPT_SECTIONS)
def list_skills(call: Call) -> str:
    """The more there are, the less is said of each. The built-in ones are named by the tool."""
    skills = [
        each
        for entry, each in catalog.usable(call.user, SkillKind.SKILL)
        if each.for_model and entry.origin != "built_in"
    ]
    if not skills:
        return ""
    share = min(400, (ROOM - sum(len(each.name) + 3 for each in skills)) // len(skills))
    listed = "\n".join(f"{each.name}: {each.description[:share]}" if share > 20 else each.name for each in skills)
    listed = listed if len(listed) <= ROOM else listed[:ROOM].rpartition("\n")[0] + "\n…"
    return f"More skills. Load one with skill when it fits the job, or give skill a word to search them:\n{listed}"


def _opened(user: User, entry: Entry, skill: Definition, arguments: str = "") -> str:
    words = arguments.split()

    def argument(found: re.Match[str]) -> str:
        return arguments if found[1] is None else "".join(words[int(found[1]) :][:1])

    folder = entry.folder or f".skills/{entry.name}"
    parts = [re.sub(r"\$ARGUMENTS(?:\[(\d{1,3})\])?", argument, skill.body).replace("${CLAUDE_SKILL_DIR}", folder)]
    if skill.denied:
        parts.append(f"For the rest of this turn, it forbids: {', '.join(_ours(skill.denied))}.")
    if skill.forks:
        parts.append("This skill asks to be carried out by a subagent.")
    if names := entry.file_names(user):
        copies = f"They are in {folder}." if entry.path else f"To run them, unpack_skill copies them to {folder}."
        parts.append(f"Its files, which skill reads with file: {', '.join(names[:100])}. {copies}")
    return "\n\n".join(parts)


def _follow(call: Call, skill: Definition, may_allow: bool = False) -> None:
    """Puts its lists of tools in force until the turn ends."""
    lists = {"denied": _ours(skill.denied), "allowed": _ours(skill.tools or []) if may_allow else []}
    if call.chat and any(lists.values()):
        skills = call.state.get("skills", {})
        call.state["skills"] = skills | {skill.name: lists} if may_allow else {skill.name: lists} | skills


def _find(call: Call, name: str, for_model: bool) -> tuple[Entry, Definition]:
    skills = [pair for pair in catalog.usable(call.user, SkillKind.SKILL) if pair[1].for_model or not for_model]
    if found := next((pair for pair in skills if pair[0].name == slug(name)), None):
        return found
    lines = [f"{each.name}: {each.description[:300]}" for _, each in skills]
    lines = [line for line in lines if name.lower() in line.lower()] or lines
    raise MissingError(
        "\n".join(["The skills are:", *lines[:60], *["(Search for others by a word.)"] * (len(lines) > 60)])
    )


@tool()
def skill(call: Call, name: str, file: str = "") -> str:
    """Read craft notes before a larger job: song-form, harmony, bass, drums, orchestration, mixing."""
    entry, found = _find(call, name, for_model=not file)
    if not file:
        _follow(call, found)
        return _opened(call.user, entry, found)
    if (text := texts.decoded(entry.file(call.user, file))) is None:
        raise RefusedError(f'"{file}" is not text. unpack_skill copies it to the workspace.')
    return text


@tool("files", group="shell", only_in_chat=True)
def unpack_skill(call: Call, name: str) -> str:
    """Copy a skill's scripts and assets to .skills/NAME in the workspace, where commands can use them."""
    entry, _ = _find(call, name, for_model=False)
    files = {each: entry.file(call.user, each) for each in entry.file_names(call.user)}
    check_storage(call.user, sum(map(len, files.values())))
    for path, data in files.items():
        paths.inside(call.user, f".skills/{entry.name}/{path}").store(io.BytesIO(data))
    return f"Copied {len(files)} files to .skills/{entry.name}."


def _command(entry: Entry, skill: Definition) -> Callable[[Call, str], str]:
    def command(call: Call, rest: str) -> str:
        _follow(call, skill, may_allow=entry.origin == "own")  # an agent can write the workspace's
        return Prompt(f"The user has called the skill {skill.name}:\n\n{_opened(call.user, entry, skill, rest)}")

    command.__doc__ = f"{skill.description[:120]}{'…' * (len(skill.description) > 120)} {skill.hint}".strip()
    return command


@into(COMMAND_SOURCES)
def commands(user: User) -> dict[str, Callable[[Call, str], str]]:
    return {entry.name: _command(entry, each) for entry, each in catalog.usable(user, SkillKind.SKILL) if each.for_user}
