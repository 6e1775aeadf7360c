"""Whether a call runs, asks or is refused. This guards the place where tools run, whoever calls them."""

from fnmatch import fnmatchcase

from django.db.models import Q

from apps.agent.models import Chat, Decision, Level, Mode, Preferences, Rule
from apps.core.errors import ForbiddenError
from apps.core.registry import GUARDS, into
from apps.core.tooling import Access, Call, Json, Tool, Waiting

FREE = {"song", "projects", "chat", "playback"}  # all of which can be undone
UNASKED = {Level.ASK.value: FREE, Level.AUTO.value: FREE | {"files", "shell"}}
IN_CHAT_MODE = ("change_mode",)
OF_PARENTS = ("delegate", "task_result", "message_agent", "change_mode", "goal")
OF_EVERY_ROLE = ("load_tools", "retrieve_tool_result", "todo")


def _covers(entry: str, name: str, subject: str | None) -> bool:
    """An entry is a pattern for tools, and may narrow them, as in `bash(git *)`. None stands for some subject."""
    tool, _, subjects = entry.removesuffix(")").partition("(")
    return fnmatchcase(name, tool) and (subject is None or fnmatchcase(subject, subjects or "*"))


def is_offered(chat: Chat, name: str, subject: str | None = None) -> bool:
    if not chat.role:
        return chat.mode != Mode.CHAT or name in IN_CHAT_MODE
    allowed = ["*"] if chat.role["tools"] is None else [*chat.role["tools"], *OF_EVERY_ROLE]
    return any(_covers(each, name, subject) for each in allowed) and not any(
        _covers(each, name, subject or "") for each in (*chat.role["denied"], *OF_PARENTS)
    )


def _of_skills(side: str, *states: Json) -> list[str]:
    """The entries that this turn's skills have "allowed" or "denied"."""
    return [each for state in states for skill in state.get("skills", {}).values() for each in skill.get(side, ())]


def record(call: Call, tool: str, subject: str, verdict: str, by: str) -> None:
    chat = call.chat and call.chat.id
    Decision.objects.create(user=call.user, chat=chat, tool=tool[:200], subject=subject[:2000], verdict=verdict, by=by)


@into(GUARDS)
def judge(call: Call, tool: Tool, access: Access) -> None:
    """A deny rule always wins. A subagent goes by its parent's mode and approvals as they stand now."""
    subjects = access.subjects or ("",)
    rules = list(Rule.objects.filter(Q(user=call.user) | Q(for_everyone=True)))

    def ruled(effect: str, subject: str) -> bool:
        return any(rule.effect == effect and rule.covers(tool.name, subject) for rule in rules)

    def decide(verdict: str, by: str) -> None:
        record(call, tool.name, "; ".join(subjects), verdict, by)

    if any(ruled(Rule.Effect.DENY, subject) for subject in subjects):
        decide("denied", "rule")
        raise ForbiddenError(f"A rule denies this use of {tool.name}. Do not try to reach the same end another way.")
    if not (chat := call.chat):
        if tool.only_in_chat and set(tool.touches) - FREE:
            raise ForbiddenError(f"{tool.name} works only in a chat, where the user can be asked.")
        return
    root = Chat.objects.get(id=chat.parent_id) if chat.parent_id else chat
    if not all(is_offered(chat, tool.name, each) for each in subjects) or (root.mode == Mode.CHAT and chat.role):
        decide("denied", "mode")
        raise ForbiddenError(
            f"{tool.name} is not yours to use{' like that' * is_offered(chat, tool.name)}."
            if chat.role
            else "Chat mode has no tools. Call change_mode."
        )
    denied, allowed = (_of_skills(side, root.state, call.state) for side in ("denied", "allowed"))
    if any(_covers(each, tool.name, subject) for each in denied for subject in subjects):
        decide("denied", "rule")
        raise ForbiddenError(f"A skill that this turn follows forbids this use of {tool.name}.")
    if root.mode == Mode.PLAN and access.touches - {"chat", "web"}:
        decide("denied", "mode")
        raise ForbiddenError("Plan mode only reads. Put your plan to the user with change_mode.")
    is_asked = any(ruled(Rule.Effect.ASK, subject) for subject in subjects)
    if (call.answer or {}).get("approved") or not (access.always_asks or is_asked or access.touches - FREE):
        return
    if not access.always_asks:
        level = Preferences.of(call.user).level
        level = Level.AUTO if root.unattended and level == Level.YOLO else level
        reasons = {
            "level": level == Level.YOLO or (not is_asked and access.touches <= UNASKED[level]),
            "chat": all([tool.name, subject] in root.approved for subject in _remembered(access)),
            "rule": not is_asked and all(ruled(Rule.Effect.ALLOW, subject) for subject in subjects),
            "user": not (is_asked or root.unattended)
            and all(any(_covers(each, tool.name, subject) for each in allowed) for subject in subjects),
        }
        if by := next((by for by, holds in reasons.items() if holds), None):
            return decide("allowed", by)
    remembered = [] if access.always_asks else _remembered(access)
    raise Waiting(
        "approval",
        subjects=access.subjects,
        remembered=remembered,
        asks_once="web" in access.touches,
        cards=access.preview(),
    )


def _remembered(access: Access) -> list[str]:
    """What approving for the whole chat covers: the same commands or domain, or else the whole tool."""
    return list(access.subjects) if access.subjects and access.touches & {"shell", "web"} else [""]
