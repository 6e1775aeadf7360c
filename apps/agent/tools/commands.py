"""Slash commands. Each gets its chat locked, and the chat is saved afterwards."""

from apps.agent import events, runs, subagents, turns
from apps.agent.models import Message, Mode, Model, Preferences
from apps.agent.transcript import Transcript, tokens_before
from apps.agent.turn import model_of, offered, system_for
from apps.core import registry
from apps.core.errors import MissingError, RefusedError
from apps.core.registry import Prompt, command
from apps.core.tooling import Call, load_group


def _check_idle(call: Call) -> None:
    if call.chat.run:
        raise RefusedError("Wait for the turn to end, or stop it.")


@command
def new(call: Call, rest: str) -> str:
    """Start a new chat."""
    old = call.chat
    state = {name: call.state[name] for name in ("project", "group_chat") if name in call.state}
    call.chat = turns.new_chat(call.user, state=state, channel=old.channel, unattended=old.unattended, model=old.model)
    return ""


@command
def model(call: Call, rest: str) -> str:
    """List the models, or choose one: /model NAME"""
    models = Model.offered_to(call.user)
    if rest:
        exact = [each for each in models if rest.lower() in (each.name.lower(), str(each).lower())]
        if not (found := exact or [each for each in models if rest.lower() in str(each).lower()]):
            raise MissingError(f"The models are: {', '.join(map(str, models))}.")
        call.chat.model_id = found[0].pk
    chosen = model_of(call.chat)
    return "\n".join(f"{'●' if each.pk == chosen.pk else '○'} {each}" for each in models)


@command
def mode(call: Call, rest: str) -> str:
    """Choose the mode: /mode chat, plan or agent"""
    if rest.lower() not in ("", *Mode.values):
        raise RefusedError("The modes are chat, plan and agent.")
    call.chat.mode = rest.lower() or call.chat.mode
    return f"Mode: {call.chat.mode}"


@command
def goal(call: Call, rest: str) -> str:
    """Keep the agent working until something is true: /goal TEXT, or /goal off"""
    if rest.lower() in ("", "off"):
        call.chat.goal = "" if rest else call.chat.goal
        return call.chat.goal or "There is no goal."
    call.chat.goal = rest
    load_group(call.state, "goal")
    return Prompt("The user has set a goal.")


@command
def compact(call: Call, rest: str) -> str:
    """Summarise the chat so far, to make room."""
    _check_idle(call)
    runs.begin(call.chat, "/compact", only_compacts=True)
    return ""


@command
def clear(call: Call, rest: str) -> str:
    """Let the model forget this chat. The transcript stays."""
    _check_idle(call)
    chat = call.chat
    chat.goal, chat.todos, chat.context_share = "", [], 0
    if last := chat.messages.last():
        events.emit(chat, Message(chat=chat, role=Message.Role.SUMMARY, covers=last.id))
    return ""


@command
def context(call: Call, rest: str) -> str:
    """Show how full the model's window is."""
    chat, preferences = call.chat, Preferences.of(call.user)
    window, transcript = model_of(chat).window, Transcript().refresh(chat)
    fixed = tokens_before(system_for(chat, preferences), offered(chat, registry.tools_of(call.user)))
    prompt, said = (round(size * chat.calibration) for size in (fixed, transcript.size(transcript.read())))
    return f"About {prompt + said:,} of {window:,} tokens: {prompt:,} for the prompt and tools, {said:,} for messages."


@command
def cost(call: Call, rest: str) -> str:
    """Show what this chat has used."""
    provider = model_of(call.chat).provider
    cap = "" if call.user.is_superuser or provider.monthly_cap is None else f" of {provider.monthly_cap:g}"
    month = f" This month with {provider}: {provider.spent_by(call.user):.4f}{cap}." if provider.pk else ""
    return f"This chat: {call.chat.tokens:,} tokens, costing {call.chat.cost:.4f}.{month}"


@command
def agents(call: Call, rest: str) -> str:
    """List the kinds of subagent, and this chat's."""
    own = events.with_status(call.chat.agents.order_by("id")).values_list("id", "status", "title")
    kinds = (f"{role.name}: {role.description}" for role in subagents.roles_of(call.user).values())
    return "\n".join([*kinds, *(f"#{id} [{status}] {title}" for id, status, title in own)])


@command
def help_(call: Call, rest: str) -> str:
    """List the commands."""
    return "\n".join(f"/{name}  {each.__doc__}" for name, each in sorted(registry.commands_of(call.user).items()))
