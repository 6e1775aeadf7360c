"""An installation with a row in every table. In each table the first row has the id 1, and is the musician's."""

from io import BytesIO
from types import SimpleNamespace

import soundfile
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.management.color import no_style
from django.db import connection, models
from django.utils import timezone
from PIL import Image

from apps.accounts.models import Token, User
from apps.agent import images
from apps.agent.models import Chat, Provider
from apps.library import folders, studio
from apps.library.models import Song
from apps.library.scanning import Scan
from apps.memory import documents
from apps.music.edits.head import UpdateSong
from apps.music.edits.mixing import Automate
from apps.music.patch import Patch
from apps.playback.models import Host
from apps.projects import assets, creation, demo
from apps.projects.writing import Author, commit
from apps.workspace import paths
from atri_site import tables
from tests.band import wav
from tests.servers import ACCOUNT

PRIVATE, SHARED = "hush", "murmur"  # in all that is the musician's alone, and in their project
PROVIDER_KEY = "sk-not-a-real-key"
# What the plain values of `_fill` would get wrong, or would set to work.
SPECIAL = {
    "agent.rule": {"effect": "deny"},
    "agent.schedule": {"cron": "0 9 * * *", "enabled": False},
    "library.problem": {"path": "bad.mp3", "cause": "damaged"},
    "playback.take": {"sides": "both"},
    "skills.mcpserver": {"url": "https://tools.invalid/mcp", "auth": "oauth", "enabled": False},
    "skills.skill": {"source": f"---\nname: {PRIVATE}\ndescription: {PRIVATE}\n---\n{PRIVATE}"},
    "workspace.websettings": {"url": "https://search.invalid"},
    "agent.service": {"job": "speaking", "provider_id": 1},
    "connectors.adapter": {"name": "A bot"},
    "memory.chore": {"due": None, "message_id": 1},
    "board.pin": {
        "data": {
            "key": PRIVATE,
            "x": 0,
            "y": 0,
            "width": 300,
            "height": 200,
            "z": 0,
            "closed": False,
            "content": {"kind": "note", "text": PRIVATE},
        }
    },
    "skills.hidden": {"kind": "skill"},
}


def build(music):
    """`music` is a folder for the library."""
    sequences = [
        {"table": model._meta.db_table, "column": "id"}
        for model in tables.kept(apps).values()
        if model._meta.auto_field
    ]
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_by_name_sql(no_style(), sequences):
            cursor.execute(statement)
    people = {
        name: User.objects.create_user(name, password=ACCOUNT["password"], welcomed=True, is_superuser=name == "owner")
        for name in ("musician", "editor", "viewer", "stranger", "owner")
    }
    user = people["musician"]
    project = creation.create(Author(user), demo.demo_song())
    fade = Automate(track_id=1, param="gain", points=[{"tick": 0, "value": -3}])
    commit(project, Author(user), [UpdateSong(title=f"{SHARED} 夜", brief=SHARED), fade])
    for role in ("editor", "viewer"):
        project.shares.create(user=people[role], role=role)
    (asset := assets.add(user, f"{SHARED}.wav", BytesIO(wav()))).used_in.add(project)
    project.versions.create(name=SHARED, revision=1)
    project.candidates.create(name=SHARED, base=2, patch=Patch().pack())

    Image.new("RGB", (8, 8), "teal").save(picture := BytesIO(), "PNG")
    image = images.store(picture.getvalue())
    chat = Chat.objects.create(owner=user, title=PRIVATE, state={"project": project.id}, revision=1)
    run = chat.runs.create(prompt=PRIVATE, status="done", held_until=timezone.now())
    chat.messages.create(run=run, revision=1, role="user", text=PRIVATE, images=[image])
    provider = Provider(name=PRIVATE, url="https://models.invalid/v1")
    provider.set_key(PROVIDER_KEY)
    provider.save()

    job = user.jobs.create(
        function="", arguments={}, queue="renders", state="done", report=[PRIVATE], file_name="mix.wav"
    )
    job.file.save("1.wav", ContentFile(wav()))
    Token.issue(user, Token.Kind.PERSONAL, PRIVATE)
    paired = Token.issue(user, Token.Kind.PAIRED)
    Host.objects.create(user=user, name=PRIVATE, token=Token.find(paired, Token.Kind.PAIRED))
    Host.builtin()
    (paths.root_of(user) / f"{PRIVATE}.txt").store(BytesIO(PRIVATE.encode()))
    documents.add(user, f"{PRIVATE}.txt", f"{PRIVATE}: keep the verse quiet.".encode())
    music.mkdir()
    (music / "tone.wav").write_bytes(wav())
    with soundfile.SoundFile(music / "tagged.flac", "w", 48_000, 1) as file:
        file.artist, file.album = "ATRI", "Tests"
        file.write([0.5, -0.5] * 2400)
    Scan(folders.add(str(music))).run()
    studio.set_reference(Song.objects.get(title="tone"), project, user)
    for model in tables.kept(apps).values():
        _fill(model)
    return SimpleNamespace(**people, project=project, asset=asset, image=image)


def _fill(model):
    if not model._base_manager.exists():
        needed = (f for f in model._meta.concrete_fields if not (f.primary_key or f.null or f.has_default() or f.blank))
        model._base_manager.create(
            **{field.name: _plain(field) for field in needed} | SPECIAL.get(model._meta.label_lower, {})
        )
    return model._base_manager.order_by("pk").first()


def _plain(field):
    if field.is_relation:
        return _fill(field.related_model)
    if field.choices:
        return field.choices[0][0]
    kinds = {
        models.JSONField: {},
        models.BinaryField: b"\0\xff",
        models.DateTimeField: timezone.now(),
        models.IntegerField: 1,
        models.FloatField: 1,
    }
    return next((value for kind, value in kinds.items() if isinstance(field, kind)), PRIVATE)
