from typing import Any

from django.core.exceptions import ValidationError
from django.db import models

from apps.accounts.models import User
from apps.core.errors import RefusedError
from apps.skills import frontmatter


class SkillKind(models.TextChoices):
    SKILL = "skill"
    AGENT = "agent"


class Skill(models.Model):
    """Know-how that the agent loads when it needs it, or a kind of subagent. `source` is the whole file."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=8, choices=SkillKind, default=SkillKind.SKILL)
    source = models.TextField()
    enabled = models.BooleanField(default=True)
    shared = models.BooleanField(default=False, help_text="With every member")
    name = models.CharField(max_length=64, editable=False)
    changed = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["user", "kind", "name"], name="one_skill_of_a_name")]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        try:
            self.name = frontmatter.parse(self.source, self.name).name
        except RefusedError as error:
            raise ValidationError(str(error)) from None
        user: Any = getattr(self, "user", None)
        if self.shared and not (user and user.is_superuser):
            raise ValidationError("Only the owner shares with everyone.")
        if Skill.objects.filter(user=user, kind=self.kind, name=self.name).exclude(pk=self.pk).exists():
            raise ValidationError(f'You have one named "{self.name}" already.')


class SkillFile(models.Model):
    """A reference, script or asset from a skill's folder."""

    skill = models.ForeignKey(Skill, models.CASCADE, related_name="files")
    path = models.TextField()
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.path


class Hidden(models.Model):
    """A user has turned off one that is not theirs to change: built in, shared, or in their workspace."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=8, choices=SkillKind)
    name = models.CharField(max_length=64)
