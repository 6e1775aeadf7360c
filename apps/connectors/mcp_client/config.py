"""Reading a .mcp.json. Nothing in it runs until a person has seen it and added it."""

import json
import re
import shlex
from typing import Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from apps.core.errors import RefusedError, describe_invalid
from apps.core.tooling import Json

# A string, which stays, or what JSON forbids: a comment, a last comma, a no-break space.
STRING_OR_NOISE = re.compile(r'("(?:[^"\\]|\\.)*+")|//[^\n]*|/\*.*?(?:\*/|\Z)|,(?=\s*+[}\]])|\xa0', re.DOTALL)
WITH_DEFAULT = re.compile(r"\$\{\w+:-([^}]*)\}")


class Entry(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    type: str = ""
    command: str = ""
    args: list[str] = []
    env: dict[str, str] = {}
    url: str = Field("", validation_alias=AliasChoices("url", "serverurl", "httpurl"))
    headers: dict[str, str] = {}
    disabled: bool = False
    oauth: Any = None


def _in_lower_case(given: Any) -> Any:
    """An object's keys. Those with null count as absent."""
    if not isinstance(given, dict):
        return given
    return {key.strip().lower(): value for key, value in given.items() if value is not None}


def _fields(name: str, given: Any) -> Json:
    fields: Json = {"name": re.sub("[^A-Za-z0-9]{2,}|[^A-Za-z0-9_-]", "-", name)[:32].strip("-_")}
    try:
        entry = Entry.model_validate(_in_lower_case(given))
    except ValidationError as error:
        return fields | {"problem": describe_invalid(error.errors())}
    words = [WITH_DEFAULT.sub(r"\1", each) for each in (entry.command.strip(), *entry.args)]
    variables = entry.env if entry.command else entry.headers
    fields |= {
        "command": shlex.join(words) if entry.command else "",
        "url": WITH_DEFAULT.sub(r"\1", entry.url.strip()),
        "variables": WITH_DEFAULT.sub(r"\1", "\n".join(f"{key}={value}" for key, value in variables.items())),
    }
    # Our own environment holds keys, so it is never used to fill these in.
    missing = dict.fromkeys(re.findall(r"\$\{[^}]+\}", " ".join(fields.values())))
    if entry.type.strip().lower() in ("sse", "ws"):
        fields["problem"] = f"The {entry.type} transport is not spoken. Use its Streamable HTTP address, often /mcp."
    elif any("\n" in value for value in variables.values()):
        fields["problem"] = "A variable's value must be one line."
    elif not (entry.command or entry.url):
        fields["problem"] = "It has neither a command nor a url."
    elif missing:
        fields["problem"] = f"Put the value in place of {', '.join(missing)}."
    return fields | {"enabled": not entry.disabled, "auth": "oauth" if entry.oauth else "bearer"}


def parse(text: str) -> list[Json]:
    """Also as editors save it, with comments, or as a README shows a part of it."""
    text = re.sub(r"(?m)^\ufeff?```.*", "", text)
    for _ in range(2):  # a comma may stand before a comment
        text = STRING_OR_NOISE.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text).strip("\ufeff \t\r\n")
    try:
        whole = json.loads(f"{{{text.rstrip(',')}}}" if text.startswith('"') else text)
    except (ValueError, RecursionError) as error:
        raise RefusedError(f"That is not JSON: {error}.") from None
    outer = _in_lower_case(whole)
    servers = outer.get("mcpservers", outer.get("servers", whole)) if isinstance(whole, dict) else None
    if not isinstance(servers, dict) or not any(isinstance(each, dict) for each in servers.values()):
        raise RefusedError('It names no server. Write {"mcpServers": {"name": {"command": …} or {"url": …}}}.')
    return [_fields(name, given) for name, given in servers.items()]
