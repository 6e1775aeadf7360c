from django.db import models

from apps.accounts.models import User
from apps.projects.models import Project


class Listening(models.Model):
    """A user's last report on a range of a song, to compare the next with."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    span = models.CharField(max_length=40)
    report = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user", "span"], name="one_listening_per_span")]
