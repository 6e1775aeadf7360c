import json
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.band import command, visitor, wav
from tests.cluster import Postgres, needs_services
from tests.faults import Rehearsal, agent_on
from tests.server import rules
from tests.servers import ACCOUNT, Server, environment

STORED = sorted((Path(__file__).parent / "stored").glob("*.zip"))
SECRET = {"ATRI_SECRET_KEY": "only for the stored test data"}


def succeed(folder, *arguments, **variables):
    done = command(folder, *arguments, **variables)
    assert done.returncode == 0, done.stderr
    return done.stdout


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {
            name: [json.loads(line) for line in archive.open(name)]
            if name.startswith("tables/")
            else archive.read(name)
            for name in archive.namelist()
        }


def signed_in(server, name="owner"):
    (person := visitor(server)).post("/api/account/login", **ACCOUNT | {"username": name})
    return person


@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.stem)
def test_what_each_version_stored_still_opens(tmp_path, stored):
    succeed(tmp_path / "data", "restore", stored, **SECRET)
    with Server(tmp_path / "data", **SECRET) as server:
        musician, owner = signed_in(server, "musician"), signed_in(server)
        song = musician.get("/api/projects/1")
        assert (song["head"]["title"], len(song["automation"]), len(song["clips"]) > 5) == ("murmur 夜", 1, True)
        musician.post("/api/projects/1/undo", key="undo")
        assert signed_in(server, "viewer").get("/api/projects")[0]["title"] == "Last Tram Home"
        (message,) = musician.get("/api/chats/1")["messages"]
        assert musician.http.get(f"/api/chats/1/messages/1/images/{message['images'][0]['hash']}").is_success
        assert musician.http.get("/api/jobs/1/file").content == wav()
        assert owner.http.get("/api/library/songs/1/file").is_success
        assert musician.http.get("/api/files/content?path=hush.txt").text == "hush"
        assert "verse quiet" in musician.http.get("/api/memory/search?query=verse").text
        for (method, path), rule in rules.routes().items():
            if (
                method == "GET"
                and rule != "machine"
                and "{" not in (path := path.replace("{id}", "1"))
                and "/devices" not in path
            ):
                assert (owner if rule == "owner" else musician).http.get(path).status_code < 500, path
    assert "Traceback" not in server.output
    opening = "import django; django.setup(); from apps.agent.models import Provider as P; print(P.objects.get().key())"
    key = subprocess.run(
        [sys.executable, "-c", f"import atri_site.celery; {opening}"],
        env=environment(tmp_path / "data", **SECRET),
        capture_output=True,
        text=True,
    )
    assert key.stdout == "sk-not-a-real-key\n"


@needs_services
def test_every_row_and_file_goes_from_sqlite_to_postgresql_unchanged(tmp_path):
    succeed(tmp_path / "small", "restore", STORED[-1], **SECRET)
    succeed(tmp_path / "small", "backup", tmp_path / "before.zip", **SECRET)
    with Postgres() as postgres:
        large = SECRET | {"DATABASE_URL": postgres.url}
        succeed(tmp_path / "large", "password", **large)  # as if a server had been started
        succeed(tmp_path / "large", "restore", tmp_path / "before.zip", **large)
        succeed(tmp_path / "large", "backup", tmp_path / "after.zip", **large)
        with Server(tmp_path / "large", **large) as server:
            assert signed_in(server).post("/api/projects", title="Next")["id"] == 2
    before, after = contents(tmp_path / "before.zip"), contents(tmp_path / "after.zip")
    assert [name for name, rows in before.items() if name.startswith("tables/") and len(rows) < 2] == []
    moved = {"atri-backup.json", "tables/library.directory", "tables/library.folder"}  # with the data folder
    assert {name for name in before if before[name] != after[name]} == moved


def test_a_backup_during_edits_is_of_one_moment_and_restores_only_where_nothing_is(tmp_path, model):
    with Server(tmp_path / "data", **agent_on(model)).sign_up() as server, Rehearsal([server]) as rehearsal:
        rehearsal.goes_on(with_agent=False)
        acknowledged = len(rehearsal.acknowledged)
        succeed(server.folder, "backup", backup := tmp_path / "backup.zip")
        assert "already running" in command(server.folder, "restore", backup).stderr
    assert backup.stat().st_mode & 0o077 == 0
    tables = {
        name: [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
        for name, rows in contents(backup).items()
        if "tables/" in name
    }
    numbers = [row["number"] for row in tables["tables/projects.change"] if row["project_id"] == rehearsal.id]
    assert acknowledged < len(numbers) == max(numbers) == tables["tables/projects.project"][-1]["revision"]

    assert "is in use" in command(server.folder, "restore", backup).stderr
    (cut := tmp_path / "cut.zip").write_bytes(backup.read_bytes()[:-100])
    assert "is damaged" in command(tmp_path / "new", "restore", cut).stderr
    succeed(tmp_path / "new", "restore", backup)
    assert (tmp_path / "new/secret.key").read_text() == (server.folder / "secret.key").read_text()


def test_sqlite_is_copied_before_a_migration_and_a_newer_version_s_is_refused(tmp_path):
    back = [sys.executable, "manage.py", "migrate", "projects"]
    subprocess.run(back, env=environment(tmp_path), check=True, capture_output=True)
    assert "/setup#" in succeed(tmp_path, "password")
    (copy,) = (tmp_path / "backups").iterdir()
    with closing(sqlite3.connect(copy)) as old, closing(sqlite3.connect(tmp_path / "atri.sqlite3")) as new, new:
        counted = "SELECT count(*) FROM django_migrations"
        assert 0 < old.execute(counted).fetchone()[0] < new.execute(counted).fetchone()[0]
        new.execute(
            "INSERT INTO django_migrations (app, name, applied) VALUES ('projects', '9999_later', '2030-01-01')"
        )
    assert "newer ATRI" in command(tmp_path, "password").stderr
