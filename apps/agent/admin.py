from typing import Any

from django import forms
from django.contrib import admin

from apps.agent.models import Provider


class ProviderForm(forms.ModelForm):
    api_key = forms.CharField(
        label="API key",
        required=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
        help_text="Stored encrypted and never shown. Leave it empty to keep the key, or for a local server that needs none.",
    )

    class Meta:
        model = Provider
        fields = ["name", "kind", "base_url", "api_key", "model", "max_tokens", "enabled", "order"]

    def clean_base_url(self) -> str:
        url = self.cleaned_data["base_url"]
        if url and not url.startswith(("http://", "https://")):
            raise forms.ValidationError("Start it with http:// or https://, as in http://localhost:11434/v1.")
        return url

    def clean_api_key(self) -> str:
        key = self.cleaned_data["api_key"]
        if not (key.isascii() and key.isprintable()):
            raise forms.ValidationError("A key is one line of plain letters, digits and signs.")
        if not key and self.instance.sealed_key and {"kind", "base_url"} & set(self.changed_data):
            raise forms.ValidationError("A key is tied to its address. Enter the key for the new one.")
        return key

    def save(self, commit: bool = True) -> Any:
        if key := self.cleaned_data["api_key"]:
            self.instance.set_key(key)
        return super().save(commit)


@admin.register(Provider)
class ProviderAdmin(admin.ModelAdmin):
    form = ProviderForm
    list_display = ["name", "kind", "model", "enabled", "order"]
