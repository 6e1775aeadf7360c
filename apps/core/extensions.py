"""Installed packages that fill the registry, as an app's `tools.py` does."""

import logging
from importlib.metadata import entry_points

from apps.core import registry

log = logging.getLogger(__name__)
LOADED: dict[str, str] = {}  # each extension's name, and why it was skipped, if it was


def load() -> None:
    """One that fails leaves nothing of itself in the registry."""
    tables = [table for name, table in vars(registry).items() if name.isupper() and isinstance(table, dict | list)]
    for entry in sorted(entry_points(group="atri.extensions"), key=lambda each: each.name):
        before, tools = [table.copy() for table in tables], dict(registry.TOOLS)
        try:
            entry.load()
            for name, tool in registry.TOOLS.items():
                if name not in tools:
                    _ = tool.schema  # one that cannot be made would fail every turn
                elif tool is not tools[name]:
                    raise ValueError(f'there is a tool "{name}" already')
            LOADED[entry.name] = ""
        except (Exception, SystemExit) as error:
            for table, old in zip(tables, before, strict=True):
                table.clear()
                (table.update if isinstance(table, dict) else table.extend)(old)
            LOADED[entry.name] = f"{type(error).__name__}: {error}"
            log.warning("The extension %s was skipped. %s", entry.name, LOADED[entry.name])
