"""Members are managed under Settings, where taking access away also ends their work."""

from django.contrib import admin
from django.contrib.auth.models import Group

admin.site.unregister(Group)
