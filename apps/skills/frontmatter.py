"""SKILL.md and agent files, as people write them: the front matter is often not strict YAML."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import yaml

from apps.core.errors import RefusedError
from apps.workspace.texts import unfenced

LONGEST, LONGEST_HEAD = 200_000, 20_000
FRONT = re.compile(r"\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
ENTRY = re.compile(r"^[^\S\n]?([A-Za-z][\w-]*)[^\S\n]*[:：]", re.MULTILINE)  # also after one stray space
TOOL = re.compile(r"[\w*.:-]+(?:\([^)]*\))?")
# Lines of a description's examples, which only look like fields.
SPOKEN = re.compile(r"\s*(user|assistant|examples?|context(?!\W*fork\W*$))\s*[:：]", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Definition:
    name: str
    description: str
    body: str
    tools: list[str] | None  # None is no limit
    denied: list[str]
    rounds: int | None
    model: str
    hint: str
    for_model: bool
    for_user: bool
    forks: bool


def _load(text: str) -> Any:
    """Every value stays text, so that "no" is a word and "1.10" keeps its zero."""
    return yaml.load(text, yaml.BaseLoader)


def _fields(head: str) -> dict[str, Any]:
    """An entry that is not YAML is taken as plain text, so that it costs the others nothing."""
    with suppress(yaml.YAMLError, RecursionError):
        if isinstance(whole := _load(head) or {}, dict):
            return whole
    starts = [each for each in ENTRY.finditer(head) if not SPOKEN.match(head, each.start())]
    fields = {}
    for start, end in zip(starts, [*(each.start() for each in starts[1:]), None], strict=False):
        text = head[start.end() : end]
        fields[start[1]] = " ".join(text.split())
        with suppress(yaml.YAMLError, RecursionError):
            if len(one := _load(f"value: {text}")) == 1:
                fields[start[1]] = one["value"]
    if not fields:
        raise RefusedError('The front matter has no lines such as "name: my-skill".')
    return fields


def slug(name: str) -> str:
    return re.sub(r"[^\w:-]+", "-", name.lower()).strip("-")[:64]


def parse(source: str, fallback_name: str = "") -> Definition:
    """`fallback_name` is the folder's or the file's."""
    if len(source := unfenced(source)) > LONGEST:
        raise RefusedError(f"The file is over {LONGEST:,} characters.")
    if not (front := FRONT.match(source[:LONGEST_HEAD])) and source.lstrip().startswith("---"):
        raise RefusedError(f"The front matter has no closing line of --- within {LONGEST_HEAD:,} characters.")
    given = _fields(front[1]) if front else {}
    fields = {re.sub("[-_]", "", key).lower(): value for key, value in given.items()}
    body = source[front.end() if front else 0 :].strip()

    def words(key: str) -> str:
        value = fields.get(key, "")
        if isinstance(value, dict) or (isinstance(value, list) and not all(isinstance(x, str) for x in value)):
            return next(iter(re.findall(rf"(?im)^{'[-_]?'.join(key)}\s*:(.*)", source)), "").strip()
        return " ".join((value if isinstance(value, str) else f"[{', '.join(value)}]").split())

    def names(key: str) -> list[str] | None:
        if (value := fields.get(key, "")) in ("", "null", "Null", "NULL", "~"):
            return None
        if not isinstance(value, str | list) or not all(isinstance(each, str) for each in value):
            raise RefusedError("Write a list of tools as names with commas between them.")
        return [each for each in TOOL.findall(value if isinstance(value, str) else ",".join(value)) if each != "-"]

    if not (name := slug(words("name")) or slug(fallback_name)):
        raise RefusedError('It needs a name. Start it with the lines "---", "name: my-skill" and "---".')
    if not (
        description := f"{words('description')} {words('whentouse')}".strip() or body.partition("\n")[0].strip("# ")
    ):
        raise RefusedError("It needs a description, which tells the agent when to use it.")
    if (rounds := words("maxturns")) and not re.fullmatch("[1-9][0-9]{0,5}", rounds):
        raise RefusedError(f'maxTurns is "{rounds}", which is not a whole number above zero.')
    return Definition(
        name=name,
        description=description,
        body=body,
        tools=names("tools" if "tools" in fields else "allowedtools"),
        denied=names("disallowedtools") or [],
        rounds=int(rounds) if rounds else None,
        model="" if words("model").lower() == "inherit" else words("model"),
        hint=words("argumenthint"),
        for_model=words("disablemodelinvocation").lower() not in ("true", "yes", "on", "1"),
        for_user=words("userinvocable").lower() not in ("false", "no", "off", "0"),
        forks=words("context").lower() == "fork",
    )
