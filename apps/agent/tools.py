from apps.core.errors import RefusedError
from apps.core.registry import TOOLS, Call, tool


@tool(only_in_chat=True)
def load_tools(call: Call, group: str) -> str:
    """Get more tools. Groups: "clips" (move, loop, split, audio and MIDI files), "automation", "transport" (play, stop, loop)."""
    if not group or not (names := [each.name for each in TOOLS.values() if each.group == group]):
        raise RefusedError(f"The groups are: {', '.join(sorted({each.group for each in TOOLS.values()} - {''}))}.")
    call.state["groups"] = list(dict.fromkeys([*call.state.get("groups", []), group]))
    return f"You now have: {', '.join(names)}."
