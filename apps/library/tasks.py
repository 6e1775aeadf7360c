from datetime import timedelta

from celery import shared_task
from django.utils import timezone

from apps.accounts.models import User
from apps.library import folders
from apps.library.models import Folder

FRESH = timedelta(minutes=55)


@shared_task
def scan_folders() -> None:
    """Those that have not been scanned for about an hour, however much of it ATRI was running."""
    for folder in Folder.objects.exclude(job__touched__gt=timezone.now() - FRESH):
        folders.start_scan(folder, User.owner())
