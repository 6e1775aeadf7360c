"""The tools and slash commands with which an agent and its user run the chat itself."""

from apps.agent import permissions  # noqa: F401
from apps.agent.tools import commands, delegating, working  # noqa: F401
