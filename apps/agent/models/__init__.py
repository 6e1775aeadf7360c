from apps.agent.models.chats import Chat, Image, Message, Mode, Output, Run, ToolCall
from apps.agent.models.preferences import Decision, Level, Preferences, Rule, Schedule
from apps.agent.models.providers import Model, Provider, Spend, Thinking
from apps.agent.models.services import Service

__all__ = [
    "Chat", "Decision", "Image", "Level", "Message", "Mode", "Model", "Output", "Preferences", "Provider", "Rule", "Run",
    "Schedule", "Service", "Spend", "Thinking", "ToolCall",
]  # fmt: skip
