"""`atri backup` and `atri restore`. A backup is a zip of the rows, the stored files, the folders and the secret key."""

import json
import os
import shutil
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from filelock import FileLock

from apps.core.errors import RefusedError
from apps.core.files import replacing
from atri_site import database, tables
from atri_site.folders import data_dir, write_private

MANIFEST, KEY = "atri-backup.json", "secret.key"


def lock() -> FileLock:
    """Nothing is tidied away while a backup may still need it."""
    return FileLock(data_dir() / "backup.lock")


def stored_files(folder: str = "") -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        yield from (f"{folder}{name}" for name in files)
        for name in folders:
            yield from stored_files(f"{folder}{name}/")


def _folders() -> dict[str, Path]:
    return {"workspaces": settings.WORKSPACE_ROOT, "Mixes": data_dir() / "Mixes"}


def back_up(path: Path) -> list[str]:
    """Stored files never change, so those that the rows name are still right when their turn comes."""
    database.prepare()
    with lock(), replacing(path) as partial:
        partial.touch(mode=0o600)
        with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            rows = 0
            with tables.snapshot():
                applied = sorted(MigrationRecorder(connection).applied_migrations())
                archive.writestr(MANIFEST, json.dumps({"migrations": applied, "mixes": str(_folders()["Mixes"])}))
                for name, model in tables.kept(apps).items():
                    with archive.open(f"tables/{name}", "w", force_zip64=True) as file:
                        rows += tables.dump(model, file)
            before = len(archive.filelist)
            for name in stored_files():
                with (
                    suppress(FileNotFoundError),
                    default_storage.open(name) as source,
                    archive.open(f"files/{name}", "w", force_zip64=True) as file,
                ):
                    shutil.copyfileobj(source, file, 2**22)
            links = sum(_add_folder(archive, name, root, partial) for name, root in _folders().items())
            report = [f"Backed up to {path}. Rows: {rows:,}. Files and folders: {len(archive.filelist) - before:,}."]
            report += [f"Left out {links} links or special files in workspaces."] * bool(links)
            if os.environ.get("ATRI_SECRET_KEY"):
                report.append("Keep ATRI_SECRET_KEY too: the stored keys of providers open only with it.")
            else:
                archive.writestr(KEY, settings.SECRET_KEY)
                report.append("It holds the secret key, and so the providers' keys. Keep it private.")
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
    return report


def _add_folder(archive: zipfile.ZipFile, name: str, root: Path, itself: Path) -> int:
    """Returns how many entries were no plain files. A link could lead out of its workspace."""
    others = 0
    for folder, folders, files in os.walk(root):
        for path in (Path(folder, each) for each in (*folders, *files)):
            with suppress(FileNotFoundError):
                mode = path.lstat().st_mode
                if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
                    others += 1
                elif path != itself.resolve():
                    inside = path.relative_to(root).as_posix().encode(errors="replace").decode()
                    archive.write(path, f"{name}/{inside}")
    return others


def restore(path: Path) -> list[str]:
    """The rows go into the tables of the version that wrote them, and are then migrated like any others."""
    try:
        with zipfile.ZipFile(path) as archive, database.migrating() as executor:
            if MANIFEST not in archive.namelist() or archive.testzip():
                raise zipfile.BadZipFile
            manifest = json.loads(archive.read(MANIFEST))
            state = _migrate_to(executor, {(app, name) for app, name in manifest["migrations"]})
            emit_post_migrate_signal(0, False, connection.alias, apps=state.apps)  # for the triggers that fill indexes
            _restore_files(archive)
            kept = tables.kept(state.apps)
            with transaction.atomic(), connection.cursor() as cursor:
                for model in kept.values():
                    cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
                for name in (name for name in archive.namelist() if name.startswith("tables/")):
                    with archive.open(name) as lines:
                        tables.load(kept[name.removeprefix("tables/")], lines)
            key = archive.read(KEY).decode() if KEY in archive.namelist() else None
    except zipfile.BadZipFile, zlib.error:
        raise RefusedError(f"{path} is damaged, or was not made by `atri backup`. Nothing was restored.") from None
    call_command("migrate", verbosity=0, skip_checks=True)
    _move_mixes(manifest["mixes"])
    report = ["Restored. Everyone signs in again with their old password."]
    if key and not os.environ.get("ATRI_SECRET_KEY"):
        write_private(data_dir() / KEY, key)
    elif key and key != settings.SECRET_KEY:
        report.append(f"Set ATRI_SECRET_KEY to the {KEY} in that zip, or enter the providers' keys again.")
    return report


def _move_mixes(old: str) -> None:
    """The library's own folder moves with the data folder."""
    from apps.library.models import Directory, Folder

    new = str(_folders()["Mixes"])
    for folder in Folder.objects.all():
        if (folder.path + os.sep).startswith(old + os.sep):
            Folder.objects.filter(id=folder.id).update(path=new + folder.path.removeprefix(old))
            for id, path in folder.directories.values_list("id", "path"):
                Directory.objects.filter(id=id).update(
                    path=os.fsencode(new + os.fsdecode(bytes(path)).removeprefix(old))
                )


def _migrate_to(executor: MigrationExecutor, wanted: set[tuple[str, str]]) -> Any:
    loader = executor.loader
    if wanted - set(loader.disk_migrations):
        raise RefusedError("This backup was made by a newer ATRI. Install that version.")
    if applied := set(loader.applied_migrations):
        _check_fresh(loader.project_state(sorted(applied & set(loader.disk_migrations))).apps)
    last = dict(sorted(wanted))
    executor.migrate([(app, last.get(app)) for app in sorted(loader.migrated_apps) if app in last or applied - wanted])
    return loader.project_state(sorted(wanted))


def _check_fresh(present: Any) -> None:
    """A server that has merely been started has made an owner without a password, and nothing of theirs."""
    known = tables.kept(present)
    rows = [known[name]._base_manager for name in ("projects.project", "agent.chat") if name in known]
    rows += [
        known[name]._base_manager.exclude(password__startswith="!") for name in ("accounts.user",) if name in known
    ]
    if any(each.exists() for each in rows):
        raise RefusedError("This installation is in use. Restore into an empty ATRI_DATA_DIR, or an empty database.")


def _restore_files(archive: zipfile.ZipFile) -> None:
    for entry in archive.infolist():
        top, *parts = PurePosixPath(entry.filename).parts
        if top == "files":
            default_storage.delete(name := "/".join(parts))
            with archive.open(entry) as source:
                (content := File(source)).size = entry.file_size
                default_storage.save(name, content)
        elif top in _folders():
            path = Path(archive.extract(entry, _folders()[top].parent))
            path.chmod(entry.external_attr >> 16 & 0o777 | 0o600)
