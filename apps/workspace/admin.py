from django.contrib import admin

from apps.core.admin import KeyedAdmin
from apps.workspace.models import WebSettings

admin.site.register(WebSettings, KeyedAdmin, list_display=["engine", "url"])
