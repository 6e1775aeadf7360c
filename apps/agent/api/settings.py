import time
from datetime import datetime
from typing import Annotated, Literal

from django.db.models import QuerySet
from ninja import Router, Schema
from pydantic import Field

from apps.accounts.auth import Request, for_owner
from apps.accounts.models import User
from apps.agent import providers
from apps.agent.asking import Asker
from apps.agent.models import Decision, Level, Message, Model, Preferences, Provider, Rule, Schedule, Thinking
from apps.agent.models.providers import ProviderKind
from apps.agent.presets import PRESETS
from apps.core import crud
from apps.core.errors import MissingError, RefusedError
from apps.core.text import Count, Line, Text

router = Router()
Amount = Annotated[float, Field(ge=0, le=1e9)]


class ProviderFields(Schema):
    name: Line
    preset: Line = "other"
    kind: ProviderKind = ProviderKind.OPENAI
    url: Line
    shared: bool = False
    monthly_cap: Amount | None = None


class ProviderIn(ProviderFields):
    api_key: Line = Field("", description="Empty keeps the stored one. It is never sent back")


class ProviderOut(ProviderFields):
    id: int
    has_key: bool


class ModelFacts(Schema):
    name: Line
    window: Count = 128_000
    max_tokens: Count | None = None
    sees_images: bool = False
    input_price: Amount | None = None
    cached_price: Amount | None = None
    output_price: Amount | None = None


class ModelIn(ModelFacts):
    provider_id: Count


class ModelOut(ModelIn):
    id: int


class RuleIn(Schema):
    effect: Literal["allow", "ask", "deny"]
    tool: Line
    subject: Line = ""
    for_everyone: bool = False


class RuleOut(RuleIn):
    id: int


class ScheduleIn(Schema):
    prompt: Text
    cron: Line
    timezone: Line = "UTC"
    project: Count | None = None
    enabled: bool = True


class ScheduleOut(ScheduleIn):
    id: int
    due: datetime
    last_chat: int | None


class PreferencesFields(Schema):
    level: Level = Level.ASK
    model_id: Count | None = None
    transcriber_id: Count | None = None
    thinking: Thinking = Thinking.USUAL
    temperature: Amount | None = None
    rounds: Count = 50
    tokens: Count | None = None
    cost: Amount | None = None
    minutes: Amount | None = None


class PresetOut(Schema):
    label: str
    kind: ProviderKind
    url: str


class DecisionOut(Schema):
    id: int
    chat: int | None
    tool: str
    subject: str
    verdict: str
    by: str
    created: datetime


def _own(model: type[Rule] | type[Schedule], user: User) -> QuerySet[Rule] | QuerySet[Schedule]:
    return model.objects.filter(user=user)


crud.add_routes(router, "/providers", ProviderIn, ProviderOut, for_owner(Provider))
crud.add_routes(router, "/models", ModelIn, ModelOut, for_owner(Model))
crud.add_routes(router, "/rules", RuleIn, RuleOut, lambda user: _own(Rule, user), owned=True)
crud.add_routes(router, "/schedules", ScheduleIn, ScheduleOut, lambda user: _own(Schedule, user), owned=True)


@router.get("/presets", response=dict[str, PresetOut])
def list_presets(request: Request) -> dict[str, object]:
    return {name: preset._asdict() for name, preset in PRESETS.items()}


@router.post("/providers/{int:id}/models", response=list[ModelFacts])
def fetch_models(request: Request, id: int) -> list[dict[str, object]]:
    return providers.models_of(crud.find(for_owner(Provider)(request.auth), id))


@router.post("/models/{int:id}/test", response=float)
def test_model(request: Request, id: int) -> float:
    """Asks for one word, once. Returns the seconds that it took."""

    model, began = crud.find(for_owner(Model)(request.auth), id), time.monotonic()
    Asker(request.auth, attempts=1).text(model, "Answer in one word.", Message(role=Message.Role.USER, text="Ready?"))
    return time.monotonic() - began


@router.get("/preferences", response=PreferencesFields)
def read_preferences(request: Request) -> Preferences:
    return Preferences.of(request.auth)


@router.put("/preferences", response=PreferencesFields)
def change_preferences(request: Request, body: PreferencesFields) -> object:
    offered = {model.pk: model for model in Model.offered_to(request.auth)}
    if {body.model_id, body.transcriber_id} - {None, *offered}:
        raise MissingError("That model is not offered to you.")
    if body.transcriber_id and not offered[body.transcriber_id].sees_images:
        raise RefusedError("Only a model that sees images can describe them.")
    return crud.save(Preferences.of(request.auth), body)


@router.get("/decisions", response=list[DecisionOut])
def list_decisions(request: Request, before: Count = 0) -> QuerySet[Decision]:
    """The audit log, newest first, 100 at a time."""
    return Decision.objects.filter(user=request.auth, id__lt=before or 2**62)[:100]
