import io

import numpy as np
import pytest
import soundfile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test import Client

from apps.accounts.models import Token, User
from apps.music.records import FACTORY_BANK, Clip
from apps.music.time import QUARTER
from apps.playback.options import Options
from apps.playback.renders import render_to
from apps.projects import assets, store
from audio_host.library import Library, factory_hash
from tests.audio.sound import RATE, during, pitch, tone, write_bank
from tests.server.test_writing import do
from tests.songs import notes_of, song_with, write_song

JSON = "application/json"
ACCOUNT = {"username": "first", "password": "four-bars-rest"}


def test_the_setup_link_makes_the_owner_once_and_the_demo_song_is_there(db, client):
    token = Token.renew(User.owner(), Token.Kind.SETUP)
    assert client.get("/api/account").json()["needs_setup"]
    assert client.post("/api/account/setup", ACCOUNT | {"token": "guess"}, JSON).status_code == 403
    assert (
        "too short"
        in client.post("/api/account/setup", ACCOUNT | {"token": token, "password": "x"}, JSON).json()["detail"]
    )
    assert client.post("/api/account/setup", ACCOUNT | {"token": token}, JSON).json()["is_owner"]
    assert client.post("/api/account/setup", ACCOUNT | {"token": token}, JSON).status_code == 403
    client.post("/api/account/logout")
    assert client.post("/api/account/login", ACCOUNT | {"password": "wrong"}, JSON).status_code == 403
    assert client.post("/api/account/login", ACCOUNT, JSON).status_code == 200
    [demo] = client.get("/api/projects").json()
    song = client.get(f"/api/projects/{demo['id']}").json()
    assert sum(track["kind"] == "instrument" for track in song["tracks"]) >= 5
    assert max(clip["start"] + clip["length"] for clip in song["clips"]) >= 32 * 4 * QUARTER


def test_other_sites_cannot_post(user, project):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(user)
    for path in ("/api/account/login", "/api/projects"):
        assert browser.post(path, ACCOUNT if "login" in path else {}, JSON).status_code == 403
    assert "default-src 'self'" in browser.get("/").headers["Content-Security-Policy"]


def test_projects_are_imported_copied_deleted_and_restored(page):
    file = SimpleUploadedFile('A "song".mid', write_song("a.mid", song_with("1: C4 D4"))[0])
    url = f"/api/projects/{page.post('/api/projects/import', {'file': file}).json()['project']['id']}"
    page.post(f"{url}/duplicate", {"title": "Copy"}, JSON)
    page.delete(url)
    assert ([project["title"] for project in page.get("/api/projects").json()], page.get(url).status_code) == (
        ["Copy"],
        404,
    )
    page.post(f"{url}/restore")
    assert len(page.get("/api/projects").json()) == 2
    refused = page.post("/api/projects/import", {"file": SimpleUploadedFile("b.mid", b"MThd")})
    assert (refused.status_code, refused.json()["detail"][:6], len(page.get("/api/projects").json())) == (
        400,
        "b.mid:",
        2,
    )


def test_a_midi_file_joins_a_song_at_a_place(page, project):
    file = SimpleUploadedFile("a.mid", write_song("a.mid", song_with("1: G4"))[0])
    page.post(f"/api/projects/{project.id}/import?key=k&start={8 * QUARTER}", {"file": file})
    assert notes_of(store.load(project)[0], 2) == [(8, 67, 1, 96)]


def test_added_sounds_and_banks_are_heard_where_the_song_puts_them(page, project, user, tmp_path):
    def add(name, data):
        return page.post(f"/api/projects/{project.id}/assets", {"file": SimpleUploadedFile(name, data)}).json()

    soundfile.write(wave := io.BytesIO(), np.concatenate([tone(880), tone(220)]), RATE, format="FLAC")
    sound, bank = add("take.flac", wave.getvalue()), add("tone.sf2", write_bank(tmp_path / "b").read_bytes())
    assert set(page.get(f"/api/projects/{project.id}/assets/{sound['hash']}/peaks").content) == {128}
    [preset] = page.get(f"/api/projects/{project.id}/sounds").json()
    assert (preset["name"], preset["instrument"]["soundfont"]["hash"]) == ("Tone", bank["hash"])
    audio = {"seconds": sound.pop("seconds"), "file": sound}
    do(
        project,
        user,
        {"op": "add_track", "kind": "audio"},
        {"op": "add_clip", "track_id": 2, "start": 16 * QUARTER, "audio": audio},
    )
    clip = store.load(project)[0].all(Clip, 2)[0]
    do(
        project,
        user,
        {"op": "trim_clip", "clip_id": clip.id, "start": 18 * QUARTER},
        {"op": "update_track", "track_id": 1, "instrument": preset["instrument"]},
    )
    render_to(tmp_path / "mix.wav", store.load(project)[0], Library(assets.pieces), Options(dry=True))
    mix = soundfile.read(tmp_path / "mix.wav")[0]
    assert [round(pitch(during(mix, at, at + 0.3)), 1) for at in (0.6, 9.1)] == [62, 57]
    assert not during(mix, 8, 9).any()
    for name in ("notes.wav", "notes.sf2"):
        assert name in add(name, b"Not sound at all" * 99)["detail"]


def test_songs_record_the_factory_bank_that_ships():
    assert factory_hash() == FACTORY_BANK


@pytest.mark.django_db
def test_the_migrations_match_the_models():
    call_command("makemigrations", check=True, dry_run=True)
