from celery import shared_task

from apps.accounts.models import User
from apps.library import folders
from apps.library.models import Folder


@shared_task
def scan_folders() -> None:
    for folder in Folder.objects.all():
        folders.start_scan(folder, User.owner())
