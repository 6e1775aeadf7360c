from django.core.exceptions import ValidationError
from django.db import models

from apps.accounts.models import User
from apps.agent.models.providers import Provider, ProviderKind
from apps.core.prepared import first, prepared

USUAL = {  # at a provider, and on this machine
    "embedding": ("text-embedding-3-small", "Xenova/all-MiniLM-L6-v2"),
    "hearing": ("whisper-1", "Xenova/whisper-tiny"),
    "speaking": ("tts-1", "en_US-ljspeech-medium"),
}


_for_job = prepared(lambda job: Service.objects.filter(job=job))


class Service(models.Model):
    """The installation's model for a job other than chat. Without a provider, it runs on this machine."""

    class Purpose(models.TextChoices):
        EMBEDDING = "embedding"
        HEARING = "hearing"
        SPEAKING = "speaking"

    job = models.CharField(max_length=16, choices=Purpose, unique=True)
    provider = models.ForeignKey(Provider, models.CASCADE, null=True, blank=True, related_name="+")
    model = models.CharField(max_length=500, blank=True, help_text="Empty for the usual one")
    voice = models.CharField(max_length=100, blank=True)

    class Meta:
        ordering = ["id"]

    def clean(self) -> None:
        if self.provider and self.provider.kind == ProviderKind.ANTHROPIC:
            raise ValidationError("Choose a provider with an OpenAI-compatible API.")

    @property
    def name(self) -> str:
        return self.model.strip() or USUAL[self.job][self.provider is None]

    @property
    def identity(self) -> str:
        return f"{self.provider.url if self.provider else 'local'} {self.name}"

    @classmethod
    def offered_to(cls, user: User, job: str) -> Service | None:
        found = first(_for_job(str(job)))
        return found if found and (user.is_superuser or not found.provider or found.provider.shared) else None

    def check_cap(self, user: User) -> None:
        if self.provider:
            self.provider.check_cap(user)
