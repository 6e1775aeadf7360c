from django.conf import settings
from django.db import models
from django.utils.timezone import now


class Job(models.Model):
    """Long work for a user, such as an export. A worker shows that it is alive by `touched`."""

    class State(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="jobs")
    function = models.CharField(max_length=200)
    arguments = models.JSONField()
    queue = models.CharField(max_length=20)
    state = models.CharField(max_length=16, choices=State, default=State.RUNNING, db_index=True)
    progress = models.FloatField(default=0)
    report = models.JSONField(default=list)
    file = models.FileField(upload_to="exports", max_length=400, blank=True)
    file_name = models.CharField(max_length=200, blank=True)
    size = models.PositiveBigIntegerField(default=0)
    tries = models.PositiveSmallIntegerField(default=0)
    is_held = models.BooleanField(default=False)
    touched = models.DateTimeField(default=now)
