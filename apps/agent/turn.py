"""What a worker knows while it advances a run: who answers, with which tools, and within what budget."""

from dataclasses import dataclass
from functools import cached_property

from apps.accounts.models import User
from apps.agent import permissions
from apps.agent.leases import Lease
from apps.agent.models import Chat, Model, Preferences, Run
from apps.agent.transcript import Transcript, shelf
from apps.core import registry
from apps.core.errors import RefusedError
from apps.core.tooling import Call, Tool

PERSONA = "You are ATRI, a musician's collaborator. Answer in the user's language, briefly, and say what you did."
NO_MODEL = "No model is set up for you. The owner can add or share one under Settings, Providers."


class OverBudgetError(RefusedError):
    def __init__(self, limit: str) -> None:
        super().__init__(f"The turn reached its limit of {limit}. Send a message to go on.")


def model_for(user: User, *wanted: int | None) -> Model:
    """The first of these that the user may use, or else the first that they may."""
    if not (offered := {model.pk: model for model in Model.offered_to(user)}):
        raise RefusedError(NO_MODEL)
    return next((offered[id] for id in wanted if id in offered), next(iter(offered.values())))


def model_of(chat: Chat) -> Model:
    """The one that answers there."""
    return model_for(chat.owner, chat.model_id, Preferences.of(chat.owner).model_id)


def system_for(chat: Chat, preferences: Preferences) -> str:
    sections = registry.prompt_for(Call(chat.owner, "", "", "", dict(chat.state), chat=chat))
    role = chat.role and f"You work for another agent, which reads only your last message. {chat.role['prompt']}"
    return "\n\n".join(filter(None, [PERSONA, sections, role]))


def offered(chat: Chat, tools: dict[str, Tool]) -> list[Tool]:
    """Loaded groups come last, so that what precedes them in a request stays the same."""
    groups = ("", *chat.state.get("groups", ()))
    return [t for group in groups for t in tools.values() if t.group == group and permissions.is_offered(chat, t.name)]


@dataclass
class Turn:
    lease: Lease
    chat: Chat  # as it was when last locked

    @property
    def run(self) -> Run:
        return self.lease.run

    @cached_property
    def transcript(self) -> Transcript:
        return shelf.take(self.chat)

    def put_transcript_away(self) -> None:
        """Never after a failure, which may have left a message changed."""
        shelf.put(self.transcript)
        del self.transcript

    @cached_property
    def preferences(self) -> Preferences:
        return Preferences.of(self.lease.owner)

    @cached_property
    def model(self) -> Model:
        return model_for(self.lease.owner, self.chat.model_id, self.preferences.model_id)

    @cached_property
    def system(self) -> str:
        return system_for(self.chat, self.preferences)

    @cached_property
    def tools(self) -> dict[str, Tool]:
        return registry.tools_of(self.lease.owner)

    def check_time(self) -> None:
        self.lease.check()
        if (minutes := self.preferences.minutes) and self.lease.seconds > 60 * minutes:
            raise OverBudgetError(f"{minutes:g} minutes")

    def check_budget(self) -> None:
        """A subagent spends from its parent's turn."""
        self.check_time()
        limits = self.preferences
        if self.run.rounds >= (rounds := min(limits.rounds, (self.chat.role or {}).get("rounds", limits.rounds))):
            raise OverBudgetError(f"{rounds} rounds")
        if limits.tokens or limits.cost:
            spent = Run.objects.get(id=self.run.parent_id or self.run.id)
            if limits.tokens and spent.tokens >= limits.tokens:
                raise OverBudgetError(f"{limits.tokens:,} tokens")
            if limits.cost and spent.cost >= limits.cost:
                raise OverBudgetError(f"{limits.cost:g} in cost")
