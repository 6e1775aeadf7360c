"""Agents that work for another. Each is a chat and a run of its own, so a parent that waits holds no worker."""

from dataclasses import asdict
from fnmatch import fnmatchcase

from django.db import transaction

from apps.accounts.models import User
from apps.agent import events, forks, runs
from apps.agent.models import Chat, Message, Model, Run
from apps.core import registry
from apps.core.errors import MissingError, RefusedError
from apps.core.registry import Role
from apps.core.tooling import Call

MOST_AT_ONCE = 8
READING = ["midi_query", "midi_inspect", "listen", "skill"]
BUILT_IN = [
    Role(
        "arranger",
        "writes and revises parts",
        "You are an arranger. Read the song, write what the task asks for, listen, and report what you wrote and where. "
        "If the task names a candidate, start that candidate before you write anything.",
        [*READING, "midi_*", "track", "structure", "clips", "candidate"],
    ),
    Role(
        "mix engineer",
        "balances and polishes the mix",
        "You are a mix engineer. Leave the notes alone. Listen, set levels first, then pan, EQ, dynamics and space, and "
        "listen again after each pass. Report the figures before and after.",
        [*READING, "mix", "automate", "candidate"],
    ),
    Role(
        "critic",
        "reviews the song and changes nothing",
        "You are a frank, kind critic. Read and listen, judge the song against its brief, and name the three changes "
        "that would help most, each with its track and bars.",
        READING,
    ),
    Role(
        "researcher",
        "finds things out, in files and on the web",
        "You are a researcher. Answer the question from what you can read, name your sources, and say what you could not find.",
        [*READING, "web_*", "read", "grep", "glob", "list", "recall"],
    ),
]


def roles_of(user: User) -> dict[str, Role]:
    return {role.name: role for role in (*BUILT_IN, *(r for source in registry.ROLE_SOURCES for r in source(user)))}


def start(call: Call, name: str, task: str, is_fork: bool, model: str) -> Chat:
    parent, roles = call.chat, roles_of(call.user)
    if name not in roles:
        raise MissingError(
            "The agents are: " + "; ".join(f"{role.name} ({role.description})" for role in roles.values())
        )
    if parent.run.children.filter(status__in=Run.OPEN).count() >= MOST_AT_ONCE:
        raise RefusedError(f"At most {MOST_AT_ONCE} agents work at once. Wait for some with task_result.")
    offered, wanted = Model.offered_to(call.user), (model or roles[name].model).lower()
    chosen = next((each for each in offered if wanted and wanted in str(each).lower()), None)
    if model and not chosen:
        raise MissingError(f"The models are: {', '.join(map(str, offered))}.")
    named = [each.partition("(")[0] for each in roles[name].tools or () if each != "*"]
    tools = registry.tools_of(call.user).values()
    groups = {tool.group for tool in tools if any(fnmatchcase(tool.name, each) for each in named)}
    state = {
        key: call.state[key] for key in ("project", "scope", "selection", "playhead", "group_chat") if key in call.state
    }
    chat = Chat.objects.create(
        owner=call.user,
        parent=parent,
        role=asdict(roles[name]),
        title=f"{name}: {task}"[:200],
        model_id=chosen.pk if chosen else parent.model_id,
        thinking=parent.thinking,
        state=state | {"groups": sorted(groups - {""})},
    )
    if is_fork:
        forks.copy_messages(parent, chat, parent.run.messages.filter(role=Message.Role.ASSISTANT).last().id - 1)
    call.state["agents"] = True
    tell(call, chat, task)
    return chat


def tell(call: Call, chat: Chat, text: str) -> None:
    """Steers a subagent, or sets one that has ended to work again."""
    chat = events.lock(chat.id)
    own = Call(call.user, "", call.key, "", chat.state | {"steering": bool(chat.run)}, chat=chat, text=text)
    context = "\n".join(filter(None, (hook(own) for hook in registry.TURN_HOOKS)))
    run, chat.state = chat.run or runs.begin(chat, text, call.chat.run), own.state
    events.emit(chat, Message(chat=chat, run=run, role=Message.Role.USER, text=text, context=context))


def find(call: Call, id: int) -> Chat:
    if chat := call.chat.agents.filter(id=id).first():
        return chat
    raise MissingError(f"There is no agent {id}. Yours are: {[each.id for each in call.chat.agents.all()]}.")


def result_of(run: Run) -> str:
    said = run.messages.exclude(role=Message.Role.USER).exclude(text="").last()
    if run.status not in Run.OPEN:
        Run.objects.filter(id=run.id).update(reported=True)
    status = "still working" if run.status in Run.OPEN else run.status
    return (
        f"Agent {run.chat_id} ({run.chat.title.partition(':')[0]}), {status}: {said.text if said else 'nothing said'}"
    )


def news_for(run: Run) -> str:
    return "\n\n".join(map(result_of, run.children.filter(reported=False).exclude(status__in=Run.OPEN).order_by("id")))


@transaction.atomic
def hear(chat_id: int) -> None:
    """Show how a chat's subagents stand, and wake it if one has ended."""
    if not (chat := Chat.objects.select_for_update().filter(id=chat_id).first()):
        return
    run = chat.run
    if run and run.status == Run.Status.WAITING and run.children.filter(reported=False).exclude(status__in=Run.OPEN):
        runs.wake(chat, run)
    events.emit(chat)
