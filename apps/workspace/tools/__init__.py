"""The agent's reach beyond the song: files, commands and the web."""

from apps.workspace.tools import files, instructions, linting, shell, web  # noqa: F401
