from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpResponse

from apps.core.admin import KeyedForm
from apps.core.errors import RefusedError
from apps.skills import bundles, catalog
from apps.skills.models import McpServer, Skill, SkillFile, SkillKind


class FileInline(admin.TabularInline):
    model, extra, max_num, readonly_fields = SkillFile, 0, 0, ["path"]


@admin.register(Skill)
class SkillAdmin(admin.ModelAdmin):
    list_display = ["name", "kind", "user", "enabled", "shared"]
    list_editable, list_filter, search_fields = ["enabled", "shared"], ["kind", "shared"], ["name", "source"]
    inlines, actions, change_list_template = [FileInline], ["export"], "skills/list.html"

    @admin.action(description="Export as a zip")
    def export(self, request: Any, rows: QuerySet[Skill]) -> HttpResponse:
        entries = [catalog.Entry(row.kind, "own", row.name, catalog.Read(row.source, None), row.pk) for row in rows]
        headers = {"Content-Type": "application/zip", "Content-Disposition": 'attachment; filename="skills.zip"'}
        return HttpResponse(bundles.zipped(request.user, entries).read(), headers=headers)

    def changelist_view(self, request: Any, extra_context: Any = None) -> HttpResponse:
        if (files := request.FILES.getlist("bundles")) and self.has_add_permission(request):
            try:
                uploads = [(file.name, file.read(bundles.LARGEST + 1)) for file in files]
                added, problems = bundles.bring(request.user, SkillKind.SKILL, uploads)
                messages.info(request, " ".join([f"Imported: {', '.join(added) or 'nothing'}.", *problems]))
            except RefusedError as error:
                messages.error(request, str(error))
        return super().changelist_view(request, extra_context)


class ServerForm(KeyedForm):
    variables = forms.CharField(
        required=False,
        widget=forms.Textarea(attrs={"rows": 3}),
        help_text="Headers, or a command's environment, as NAME=value lines. Never shown. Empty keeps the stored ones.",
    )

    def clean_variables(self) -> str:
        self.instance.variables = self.cleaned_data["variables"]
        return self.instance.variables


admin.site.register(
    McpServer,
    form=ServerForm,
    list_display=["name", "user", "url", "command", "enabled", "shared", "problem"],
    readonly_fields=["problem"],
)
