import json
import subprocess
import tomllib
from collections.abc import Callable
from xml.parsers import expat

import yaml

from apps.core.errors import RefusedError
from apps.core.registry import tool
from apps.core.text import Line
from apps.core.tooling import Call
from apps.workspace import paths
from apps.workspace.changes import Change
from apps.workspace.tools.files import reads


def _python(text: str) -> None:
    """Isolated, so that nothing in the workspace configures a program that runs outside the sandbox."""
    from ruff import find_ruff_bin  # type: ignore[import-untyped]

    options = ["--isolated", "--no-cache", "--quiet", "--select=E9,F,B", "--output-format=concise", "-"]
    try:
        done = subprocess.run(
            [find_ruff_bin(), "check", *options], input=text.encode(), capture_output=True, timeout=30
        )
    except subprocess.TimeoutExpired:
        raise RefusedError("Checking that file takes too long.") from None
    if done.returncode:
        raise ValueError((done.stdout or done.stderr).decode().replace("-:", "line "))


CHECKS: dict[str, Callable[[str], object]] = {
    ".py": _python,
    ".json": json.loads,
    ".toml": tomllib.loads,
    **dict.fromkeys((".yaml", ".yml"), lambda text: list(yaml.compose_all(text, yaml.SafeLoader))),
    **dict.fromkeys((".xml", ".musicxml", ".svg"), lambda text: expat.ParserCreate().Parse(text, True)),
}


@tool(group="files", only_in_chat=True, access=reads)
def lint(call: Call, path: Line) -> str:
    """Check a Python, JSON, YAML, TOML or XML file for mistakes, without running it."""
    file = Change.of(call.user, paths.inside(call.user, path))
    if not (check := CHECKS.get(file.path.suffix.lower())):
        raise RefusedError(f"lint knows {', '.join(CHECKS)}. For others, run a checker with bash.")
    try:
        check(file.old)
    except (ValueError, RecursionError, yaml.YAMLError, expat.ExpatError) as error:
        return f"{path}:\n{error}".strip()
    return "No problems."
