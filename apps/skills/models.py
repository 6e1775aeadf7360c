from pathlib import Path

import yaml
from django.db import models

BUILT_IN = Path(__file__).parent / "builtin"


class Skill(models.Model):
    """Know-how that the agent loads when it needs it. `source` is the whole SKILL.md."""

    name = models.SlugField(max_length=64, unique=True)
    description = models.TextField()
    source = models.TextField()

    @property
    def body(self) -> str:
        return self.source.split("---\n", 2)[2].strip()

    @classmethod
    def current(cls) -> "dict[str, Skill]":
        """By name, with the built-in ones brought up to date."""
        skills: dict[str, Skill] = {skill.name: skill for skill in cls.objects.order_by("name")}
        for path in sorted(BUILT_IN.glob("*/SKILL.md")):
            name, source = path.parent.name, path.read_text("utf-8")
            if name not in skills or skills[name].source != source:
                fields = {
                    "source": source,
                    "description": yaml.safe_load(source.split("---\n", 2)[1])["description"],
                }
                skills[name] = cls.objects.update_or_create(name=name, defaults=fields)[0]
        return skills
