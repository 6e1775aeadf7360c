import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "atri_site.settings")

app = Celery("atri")
app.set_default()
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
