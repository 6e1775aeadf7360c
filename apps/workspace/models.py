from django.conf import settings
from django.db import models


class Export(models.Model):
    """A file that ATRI wrote, and so may write again as long as nobody has changed it."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    path = models.TextField()
    digest = models.CharField(max_length=64)
