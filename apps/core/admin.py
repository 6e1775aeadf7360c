"""What the admin pages of several apps share."""

from typing import Any

from django import forms
from django.contrib import admin


class KeyedForm(forms.ModelForm):
    api_key = forms.CharField(
        label="Key",
        required=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
        help_text="Stored encrypted and never shown. Leave it empty to keep the key, or for a server that needs none.",
    )

    def clean_api_key(self) -> str:
        self.instance.api_key = self.cleaned_data["api_key"]
        return self.instance.api_key


class KeyedAdmin(admin.ModelAdmin):
    form = KeyedForm


class LogAdmin(admin.ModelAdmin):
    def has_add_permission(self, *_: Any) -> bool:
        return False

    has_change_permission = has_add_permission  # type: ignore[assignment]
