"""Where the app that renders puts its writer, so that the `project` tool can export from below it."""

from collections.abc import Callable

from apps.core.tooling import Call

WRITER: list[Callable[[Call, str], str]] = []
