from typing import Annotated

from pydantic import BaseModel, Field

from apps.agent import subagents
from apps.agent.models import Chat, Run
from apps.core.registry import GROUPS, PROMPT_SECTIONS, into, tool
from apps.core.text import Count, Line, Text
from apps.core.tooling import Call, Waiting

GROUPS["agents"] = "subagents, also several at once"


@into(PROMPT_SECTIONS)
def list_roles(call: Call) -> str:
    roles = list(subagents.roles_of(call.user).values())[:30]
    listed = "; ".join(f"{role.name} ({role.description[:100]})" for role in roles)
    return f"Subagents: {listed}." if call.chat and not call.chat.role else ""


class Task(BaseModel):
    agent: Line
    task: Annotated[Text, Field(min_length=1, description="All it must know. Name a candidate to spare the song")]
    fork: bool = Field(False, description="It also reads this chat so far")
    model: Line = ""


@tool("chat", group="agents", only_in_chat=True)
def delegate(
    call: Call, tasks: Annotated[list[Task], Field(min_length=1, max_length=8)], background: bool = False
) -> str:
    """Give tasks to subagents, which work at the same time, and get their reports. In the background, you hear later."""
    chats = list(call.chat.agents.filter(state__key=call.key).order_by("id"))
    for task in tasks if not chats else ():
        chats.append(chat := subagents.start(call, task.agent, task.task, task.fork, task.model))
        chat.refresh_from_db()
        Chat.objects.filter(id=chat.id).update(state=chat.state | {"key": call.key})
    call.cards += [{"kind": "agent", "chat": chat.id} for chat in chats]
    return f"Started agents {[chat.id for chat in chats]}." if background else _results(chats, True)


@tool("chat", group="agents", only_in_chat=True)
def task_result(call: Call, agent_id: Count, wait: bool = True) -> str:
    """Get a subagent's report or, without waiting, how it stands."""
    return _results([subagents.find(call, agent_id)], wait)


@tool("chat", group="agents", only_in_chat=True)
def message_agent(call: Call, agent_id: Count, text: Annotated[Text, Field(min_length=1)]) -> str:
    """Steer a working subagent, or give more work to one that has ended."""
    subagents.tell(call, subagents.find(call, agent_id), text)
    return "Sent."


def _results(chats: list[Chat], waits: bool) -> str:
    last = [chat.runs.latest("id") for chat in chats]
    if waits and any(run.status in Run.OPEN for run in last):
        raise Waiting("agents", ids=[chat.id for chat in chats])
    return "\n\n".join(map(subagents.result_of, last))
