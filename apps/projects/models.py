"""Stored songs. Each record's fields are declared once, in apps.music.records, and kept here as JSON."""

from typing import ClassVar

from django.db import models

from apps.accounts.models import User
from apps.core.errors import ForbiddenError
from apps.core.prepared import only, prepared


class ProjectRole(models.TextChoices):
    OWNER = "owner"
    EDITOR = "editor"
    VIEWER = "viewer"


class Projects(models.Manager["Project"]):
    def visible_to(self, user: User, deleted: bool = False) -> models.QuerySet[Project]:
        """Only its owner sees a deleted one."""
        own = models.Q(owner=user)
        shared = models.Q(id__in=Share.objects.filter(user=user).values("project"))
        return self.filter(own if deleted else own | shared, ready=True, deleted=deleted).defer("head")

    def open(self, user: User, id: int, deleted: bool = False, to_edit: bool = False) -> Project:
        project: Project = only(_visible[deleted](user.id, id), "That project does not exist, or is not yours.")
        if to_edit:
            project.check_editor(user)
        return project


_visible = {
    deleted: prepared(lambda user, id, deleted=deleted: Project.objects.visible_to(user, deleted).filter(id=id))
    for deleted in (False, True)
}


class Project(models.Model):
    owner = models.ForeignKey(User, models.CASCADE, related_name="projects")
    title = models.CharField(max_length=200)  # the head's, for lists
    head = models.JSONField(null=True)
    counters = models.JSONField(default=dict)
    revision = models.PositiveIntegerField(default=0)  # the number of its last change
    ready = models.BooleanField(default=False)  # false while an import is still writing
    deleted = models.BooleanField(default=False)
    updated = models.DateTimeField(auto_now=True)

    objects: ClassVar[Projects] = Projects()

    class Meta:
        ordering = ["-updated"]

    def role_of(self, user: User) -> str | None:
        if self.owner_id == user.id:
            return ProjectRole.OWNER
        return next((role for (role,) in _role(self.id, user.id)), None)

    def check_editor(self, user: User) -> None:
        if self.role_of(user) not in (ProjectRole.OWNER, ProjectRole.EDITOR):
            raise ForbiddenError("You can view this project, but not change it. Duplicate it, or ask its owner.")

    def check_owner(self, user: User) -> None:
        if self.owner_id != user.id:
            raise ForbiddenError("Only the project's owner can do that.")


class Share(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="shares", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="shares")
    role = models.CharField(max_length=8, choices=ProjectRole)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_share_per_user")]


_role = prepared(lambda project, user: Share.objects.filter(project=project, user=user).values_list("role"))


class Stored(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    number = models.IntegerField()  # its id within the song
    track = models.IntegerField()
    data = models.JSONField()

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_%(class)s_per_number")]
        indexes = [models.Index(fields=["project", "track"], name="%(class)s_by_track")]


class Track(Stored):
    pass


class Clip(Stored):
    pass


class Device(Stored):
    pass


class Automation(Stored):
    pass


class Chunk(models.Model):
    """A clip's notes or controller events that start in one stretch of its local time, packed."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    clip = models.IntegerField()
    kind = models.CharField(max_length=8)
    index = models.IntegerField()
    lowest_id = models.IntegerField()
    highest_id = models.IntegerField()
    rows = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "clip", "kind", "index"], name="one_chunk_per_index")]
        indexes = [models.Index(fields=["project", "clip", "kind", "highest_id", "lowest_id"], name="chunk_by_ids")]


class Step(models.Model):
    """What one undo takes back: a gesture, or an agent's turn."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="steps", db_index=False)
    author = models.ForeignKey(User, models.SET_NULL, null=True)
    agent = models.CharField(max_length=200, blank=True)  # empty when the author did it by hand
    group = models.CharField(max_length=200)
    label = models.CharField(max_length=200)
    track_ids = models.JSONField(default=list)
    undoable = models.BooleanField(default=True)
    undone = models.BooleanField(default=False)
    made_at = models.PositiveIntegerField()  # the number of its last edit
    moved_at = models.PositiveIntegerField()  # the same, or of a later undo or redo
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["project", "group"]), models.Index(fields=["project", "moved_at"])]

    def __str__(self) -> str:
        label = self.label if " " in self.label else self.label.replace("_", " ")  # a prompt, or an edit's op
        return f'"{label}" by {self.agent or self.author or "a former member"}'


class Change(models.Model):
    """One transaction. Its patch holds both sides, and so its inverse."""

    class Kind(models.TextChoices):
        EDIT = "edit"
        UNDO = "undo"
        REDO = "redo"

    project = models.ForeignKey(Project, models.CASCADE, related_name="changes", db_index=False)
    number = models.PositiveIntegerField()
    step = models.ForeignKey(Step, models.CASCADE, related_name="changes")
    kind = models.CharField(max_length=8, choices=Kind)
    key = models.CharField(max_length=200)
    base = models.PositiveIntegerField(null=True)
    author = models.ForeignKey(User, models.SET_NULL, null=True)
    agent = models.CharField(max_length=200, blank=True)
    provenance = models.JSONField(default=dict)
    patch = models.BinaryField()
    answer = models.TextField(blank=True)
    shifted_from = models.PositiveIntegerField(null=True, help_text="The tick from which it moved whole bars")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="one_change_per_number"),
            models.UniqueConstraint(fields=["project", "key"], name="one_change_per_key"),
        ]


class Version(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="versions")
    name = models.CharField(max_length=200)
    revision = models.PositiveIntegerField()
    created = models.DateTimeField(auto_now_add=True)


class Asset(models.Model):
    """A sound file, a bank or a plugin's state that its owner's projects may use. The storage holds it under its hash."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="assets", db_index=False)
    hash = models.CharField(max_length=64)
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=8, default="sound")  # or "bank", or a plugin's "state"
    size = models.PositiveBigIntegerField(default=0)
    created = models.DateTimeField(auto_now=True)
    seconds = models.FloatField(null=True)  # a sound's
    peaks = models.BinaryField(default=b"")
    presets = models.JSONField(default=list)  # a bank's: bank number, program and name
    used_in = models.ManyToManyField(Project, related_name="assets")  # ever, for an undo may bring it back

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "hash"], name="one_asset_per_hash")]


class Candidate(models.Model):
    """An alternative that an agent offers: what it would change, as a patch on revision `base`."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="candidates")
    name = models.CharField(max_length=200)
    prompt = models.CharField(max_length=200, blank=True)
    agent = models.CharField(max_length=200)
    base = models.PositiveIntegerField()
    patch = models.BinaryField()
