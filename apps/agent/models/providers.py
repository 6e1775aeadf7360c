import os

from django.core.exceptions import ValidationError
from django.core.validators import MinValueValidator
from django.db import models
from django.utils import timezone

from apps.accounts.models import User
from apps.agent.presets import PRESETS
from apps.core.errors import RefusedError
from apps.core.prepared import prepared
from apps.core.secrets import Keyed

USUAL_MODELS = {"openai": "gpt-5.5", "anthropic": "claude-sonnet-5-6"}


class Thinking(models.TextChoices):
    USUAL = "usual", "The model's own"
    OFF = "off"
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


def money(help_text: str) -> models.FloatField[float | None, float | None]:
    return models.FloatField(null=True, blank=True, validators=[MinValueValidator(0)], help_text=help_text)


class ProviderKind(models.TextChoices):
    OPENAI = "openai", "OpenAI chat completions"
    RESPONSES = "responses", "OpenAI Responses"
    ANTHROPIC = "anthropic", "Anthropic Messages"


class Provider(Keyed):
    name = models.CharField(max_length=100, unique=True)
    preset = models.CharField(max_length=20, choices=[(name, p.label) for name, p in PRESETS.items()], default="other")
    kind = models.CharField(max_length=20, choices=ProviderKind, default=ProviderKind.OPENAI)
    shared = models.BooleanField(default=False, help_text="Members may use it")
    monthly_cap = money("What each member may spend in a calendar month. Empty for no limit")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if not self.url:
            raise ValidationError({"url": "Give the provider's address, as in http://localhost:11434/v1."})
        super().clean()

    def spent_by(self, user: User) -> float:
        month = timezone.now().replace(day=1, hour=0, minute=0, second=0, microsecond=0)
        rows = self.spends.filter(user=user, created__gte=month)
        return rows.aggregate(cost=models.Sum("cost", default=0.0))["cost"]

    def check_cap(self, user: User) -> None:
        if not user.is_superuser and (cap := self.monthly_cap) is not None and self.spent_by(user) >= cap:
            raise RefusedError(f"You have reached this month's spending cap of {cap:g} with {self}.")


class Model(models.Model):
    provider = models.ForeignKey(Provider, models.CASCADE, related_name="offered")
    name = models.CharField(max_length=200)
    window = models.PositiveIntegerField(default=128_000, validators=[MinValueValidator(2000)], help_text="Tokens")
    max_tokens = models.PositiveIntegerField(null=True, blank=True, help_text="In one reply. Empty for the usual limit")
    sees_images = models.BooleanField(default=False)
    input_price = money("For a million tokens")
    cached_price = money("For a million tokens read from the cache. Empty for the input price")
    output_price = money("For a million tokens")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["provider", "name"], name="one_model_per_name")]

    def __str__(self) -> str:
        return f"{self.provider.name}/{self.name}"

    @property
    def identity(self) -> str:
        """Who may be sent the opaque blocks that this model made."""
        return f"{self.provider.kind} {self.provider.url} {self.name}"

    def cost(self, usage: dict[str, int]) -> float:
        """Writing to the cache costs a quarter more than plain input."""
        price, cached = self.input_price or 0, usage.get("cached", 0)
        plain = usage["input"] - cached + usage.get("written", 0) / 4
        read = cached * (price if self.cached_price is None else self.cached_price)
        return (plain * price + read + usage["output"] * (self.output_price or 0)) / 1e6

    def check_cap(self, user: User) -> None:
        if user.is_superuser or self.provider.monthly_cap is None:
            return
        if self.input_price is None or self.output_price is None:
            raise RefusedError(f"{self} has a spending cap but no prices. Ask the owner to enter them.")
        self.provider.check_cap(user)

    @classmethod
    def offered_to(cls, user: User) -> list[Model]:
        """Without any in the database, the environment's, which can have no cap and so is not shared."""
        providers = {provider.id: provider for provider in _providers()}
        found = [each for each in _models() if each.provider_id in providers]
        for each in found:
            each.provider = providers[each.provider_id]
        return [each for each in found or cls._from_environment() if user.is_superuser or each.provider.shared]

    @classmethod
    def _from_environment(cls) -> list[Model]:
        for kind, usual in USUAL_MODELS.items():
            key, url, name = (os.environ.get(f"{kind.upper()}_{part}", "") for part in ("API_KEY", "BASE_URL", "MODEL"))
            if key or (url and name):
                preset = PRESETS[kind]
                provider = Provider(name=preset.label, kind=kind if url else preset.kind, url=url or preset.url)
                provider.preset = "other" if url else kind
                provider.set_key(key)
                return [cls(provider=provider, name=name or usual, sees_images=not url)]
        return []


_providers, _models = prepared(Provider.objects.all), prepared(Model.objects.all)


class Spend(models.Model):
    """One request's cost. It outlives its chat, so that deleting chats does not lift a cap."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    provider = models.ForeignKey(Provider, models.SET_NULL, null=True, related_name="spends")
    model = models.CharField(max_length=200)
    tokens = models.PositiveIntegerField()
    cost = models.FloatField()
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["user", "created"])]
