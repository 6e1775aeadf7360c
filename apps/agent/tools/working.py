from typing import Annotated, Literal

from pydantic import Field

from apps.agent import context, events
from apps.agent.models import Mode
from apps.agent.turn import model_of
from apps.core import registry
from apps.core.errors import MissingError, RefusedError
from apps.core.registry import GROUPS, PROMPT_SECTIONS, into, tool
from apps.core.text import Count, Line, Text
from apps.core.tooling import Call, Waiting, load_group

MOST_TODOS = 50


@into(PROMPT_SECTIONS)
def list_groups(call: Call) -> str:
    foreign: dict[str, list[str]] = {}
    for each in registry.tools_of(call.user).values():
        if each.group and each.foreign_schema is not None:
            foreign.setdefault(each.group, []).append(each.name.rpartition("__")[2])
    hints = {name: ", ".join(names[:5]) + ", …" * (len(names) > 5) for name, names in foreign.items()}
    groups = [f"{name} ({about})" for name, about in (GROUPS | hints).items()]
    return f"load_tools gives more tools. Its groups: {'; '.join(groups)}." if call.chat else ""


@tool("chat", only_in_chat=True)
def load_tools(call: Call, group: str) -> str:
    """Get a group of more tools."""
    tools = registry.tools_of(call.user).values()
    if not group or not (names := [each.name for each in tools if each.group == group]):
        raise RefusedError(f"The groups are: {', '.join(sorted({each.group for each in tools} - {''}))}.")
    load_group(call.state, group)
    return f"You now have: {', '.join(names)}."


@tool("chat", only_in_chat=True)
def ask_user(
    call: Call,
    question: Line,
    choices: Annotated[list[Line], Field(max_length=12)] | None = None,
    multiple: bool = False,
) -> str:
    """Ask when only the user can decide. They pick one of the choices, or several if multiple, or write their own."""
    if "words" not in (call.answer or {}):
        raise Waiting("question", question=question, choices=choices or [], multiple=multiple)
    return f"The user answered: {'; '.join((call.answer or {})['words']) or 'nothing'}"


@tool("chat", only_in_chat=True)
def change_mode(call: Call, mode: Literal["chat", "plan", "agent"], plan: Text = "") -> str:
    """Ask the user to change the mode: chat has no tools, plan only reads, agent acts. To leave plan, give the plan."""
    if call.chat.mode == mode:
        return f"The mode is {mode} already."
    if call.chat.mode == Mode.PLAN and not plan.strip():
        raise RefusedError("Give the plan, for the user to approve.")
    if not (call.answer or {}).get("mode"):
        raise Waiting("mode", mode=mode, plan=plan)
    call.chat.mode = mode
    return f"The user agreed. The mode is now {mode}."


@tool("chat", only_in_chat=True)
def todo(
    call: Call,
    add: list[Line] | None = None,
    doing: list[int] | None = None,
    done: list[int] | None = None,
    clear: bool = False,
) -> str:
    """Keep the list of steps that the user sees, for long jobs. Steps count from 1. Subagents share the list."""
    root = events.lock(call.chat.parent_id) if call.chat.parent_id else call.chat
    steps = [*([] if clear else map(dict, root.todos)), *({"text": text, "status": "open"} for text in add or ())]
    if len(steps) > MOST_TODOS or not all(1 <= number <= len(steps) for number in (*(doing or ()), *(done or ()))):
        raise RefusedError(f"The list has steps 1 to {len(steps)}, and holds at most {MOST_TODOS}.")
    for status, numbers in (("doing", doing), ("done", done)):
        for number in numbers or ():
            steps[number - 1]["status"] = status
    root.todos = steps
    if root is not call.chat:
        events.emit(root)
    return "\n".join(f"{number}. [{step['status']}] {step['text']}" for number, step in enumerate(steps, 1)) or "Empty."


@tool("chat", group="goal", only_in_chat=True)
def goal(call: Call, status: Literal["met", "out_of_reach"]) -> str:
    """Close the user's goal, once you have checked that it is met or found that it cannot be."""
    call.chat.goal = ""
    return "The goal is closed. Tell the user how it stands."


@tool(group="outputs", only_in_chat=True)
def retrieve_tool_result(call: Call, handle: Line, offset: Count = 0, find: Line = "") -> str:
    """Read on in a long tool answer, from a character offset, or from the next place that has the words in find."""
    if not (output := call.chat.outputs.filter(handle=handle).first()):
        raise MissingError(f'No answer has the handle "{handle}".')
    if find and (offset := output.text.find(find, offset)) < 0:
        return "It does not have those words."
    shown = context.clipped(output.text[offset : offset + 40_000], 0.8 * context.page_of(model_of(call.chat).window))
    return shown + f"\n(Next: offset {offset + len(shown)}.)" * (offset + len(shown) < len(output.text))
