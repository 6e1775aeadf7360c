from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models

from apps.core import outbound
from apps.core.errors import RefusedError
from apps.core.secrets import Keyed


class Export(models.Model):
    """A file that ATRI wrote, and so may write again as long as nobody has changed it."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    path = models.TextField()
    digest = models.CharField(max_length=64)


class WebSettings(Keyed):
    """The installation has one. Its address and key are Tavily's."""

    class Engine(models.TextChoices):
        DDGS = "ddgs"
        TAVILY = "tavily"

    url = models.CharField("address", max_length=500, default="https://api.tavily.com")
    engine = models.CharField(max_length=8, choices=Engine, default=Engine.DDGS)
    private = models.TextField(
        blank=True, help_text="Private addresses that fetches and commands may reach, one a line"
    )

    class Meta:
        verbose_name_plural = "web settings"

    @classmethod
    def current(cls) -> WebSettings:
        return cls.objects.order_by("id").last() or cls()

    @property
    def trusted(self) -> list[str]:
        return self.private.split()

    def clean(self) -> None:
        super().clean()
        if self.engine == self.Engine.TAVILY and not self.has_key:
            raise ValidationError("Tavily needs a key.")
        for address in self.trusted:
            try:
                outbound.parse(address)
            except RefusedError as error:
                raise ValidationError(f"{address}: {error}") from None
