from django.db import models

from apps.accounts.models import User
from apps.agent.models import Chat
from apps.projects.models import Candidate, Project


class Board(models.Model):
    """One user's canvas for one project."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    view = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "project"], name="one_board_per_user_and_project")]


class Pin(models.Model):
    """A block on a board. One that shows a chat or a candidate goes when that goes."""

    board = models.ForeignKey(Board, models.CASCADE, related_name="pins", db_index=False)
    key = models.CharField(max_length=100)
    chat = models.ForeignKey(Chat, models.CASCADE, null=True, related_name="+")
    candidate = models.ForeignKey(Candidate, models.CASCADE, null=True, related_name="+")
    data = models.JSONField()  # a blocks.Block

    class Meta:
        constraints = [models.UniqueConstraint(fields=["board", "key"], name="one_pin_per_key")]
