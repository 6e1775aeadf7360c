import io
import json
import re
import subprocess
import threading
import zipfile

import mutagen
import numpy as np
import pytest
import soundfile
from asgiref.sync import async_to_sync
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from apps.core import jobs
from apps.core.models import Job
from apps.music.time import QUARTER
from apps.projects import store
from apps.projects.models import Project
from audio_host.encoding import Encoder
from tests.audio.sound import RATE, decibels, during, pitch, spectrum, tone
from tests.music.test_song_files import rich_song
from tests.server.test_writing import do, score
from tests.servers import until
from tests.songs import state, write_song

JSON = "application/json"
pytestmark = pytest.mark.django_db(transaction=True)


def body_of(response):
    async def read():
        return b"".join([piece async for piece in response.streaming_content])

    return async_to_sync(read)()


@pytest.fixture
def export(page, project):
    def export(ending, id=project.id, **options):
        job = page.post(f"/api/projects/{id}/exports", {"ending": ending, "options": options}, JSON).json()["id"]
        jobs.run(job)
        done = page.get(f"/api/jobs/{job}").json()
        assert done["state"] == "done", done
        return io.BytesIO(body_of(page.get(f"/api/jobs/{job}/file"))), done["report"]

    return export


@pytest.mark.parametrize("ending", ["wav", "flac", "mp3", "ogg"])
def test_each_audio_format_has_the_song_its_tail_and_its_tags(export, ending):
    file, _ = export(ending, artist="周小雨", rate=44_100, bits=16)
    audio, rate = soundfile.read(file)
    assert (rate, len(audio) / rate > 4.5, 0.01 < audio.max() < 0.9) == (44_100, True, True)
    file.seek(0)
    artist = soundfile.SoundFile(file).artist if ending == "wav" else mutagen.File(file, easy=True)["artist"][0]
    assert artist == "周小雨"


@pytest.mark.parametrize("target", [-30, -14, -9])
def test_a_loudness_target_is_met_under_the_ceiling(export, tmp_path, target):
    (path := tmp_path / "a.wav").write_bytes(export("wav", lufs=target)[0].read())
    command = ["ffmpeg", "-i", path, "-af", "ebur128=peak=true", "-f", "null", "-"]
    heard = subprocess.run(command, capture_output=True, text=True).stderr.rpartition("Summary")[2]
    assert float(re.search(r"I:\s+(\S+)", heard)[1]) == pytest.approx(target, abs=0.2)
    assert float(re.search(r"Peak:\s+(\S+)", heard)[1]) <= -0.9


def test_a_range_holds_only_its_own_notes_and_rings_on(export, project, user):
    do(
        project,
        user,
        score("1-3: C3/1\n2: r"),
        score("2: A4/1"),
        {"op": "update_track", "track_id": 1, "instrument": {"kind": "sampler", "program": 73}},
    )
    audio = soundfile.read(export("wav", start=4 * 13_440, end=8 * 13_440)[0])[0]
    assert [round(pitch(during(audio, at, at + 0.3))) for at in (0.1, 2.1)] == [69, 69]


def test_dither_leaves_a_tone_under_one_step_without_distortion(tmp_path):
    encoder = Encoder(tmp_path / "a.wav", RATE, 16, RATE, {})
    encoder.write(np.stack([tone(1000, 4, 0.6 / 32768)] * 2, 1))
    encoder.close()
    audio = soundfile.read(tmp_path / "a.wav")[0][:, 0]
    hertz, levels = spectrum(audio)
    assert (round(hertz[levels.argmax()]), levels[hertz > 1100].max() < -30) == (1000, True)
    assert decibels(audio - tone(1000, 4, 0.6 / 32768)) == pytest.approx(20 * np.log10(0.5 / 32768), abs=0.1)


def test_a_bundle_restores_a_song_and_its_hand_off_package_has_every_part(export, page):
    song = rich_song()
    made = page.post(
        "/api/projects/import", {"file": SimpleUploadedFile("a.atri", write_song("a.atri", song)[0])}
    ).json()
    assert state(store.load(Project.objects.get(id=made["project"]["id"]))[0]) == state(song)
    package = zipfile.ZipFile(export("zip", made["project"]["id"], bits=32)[0])
    stems = [
        soundfile.read(io.BytesIO(package.read(name)))[0] for name in package.namelist() if name.startswith("stems/")
    ]
    assert np.abs(soundfile.read(io.BytesIO(package.read("mix.wav")))[0] - sum(stems)).max() < 1e-5
    assert {"song.mid", "song.dawproject", "song.atri", "factory-bank-licence.txt"} < set(package.namelist())
    assert all(
        words in package.read("README.txt").decode() for words in (song.needs[0].hash, "Sub Bass", "not been tried")
    )
    assert json.loads(package.read("provenance.json"))[0]["author__username"] == "musician"


def test_a_failed_import_leaves_no_project(page):
    good = {"tracks": [{"name": "A"}]}
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("projects/a.json", json.dumps(good))
        archive.writestr("projects/b.json", json.dumps(good | {"tempo": 0}))
    assert page.post("/api/projects/import", {"file": SimpleUploadedFile("a.zip", file.getvalue())}).status_code == 400
    assert not Project.objects.exists()


def test_an_export_shows_progress_and_can_be_cancelled(page, project, user):
    do(project, user, score("1-3000: [C3 E3 G3]/8x8"))
    id = page.post(f"/api/projects/{project.id}/exports", {"ending": "ogg"}, JSON).json()["id"]
    (worker := threading.Thread(target=lambda: (jobs.run(id), connection.close()))).start()
    until(lambda: 0 < Job.objects.get().progress < 1, 60)
    page.post(f"/api/jobs/{id}/cancel")
    worker.join(3)
    assert (worker.is_alive(), Job.objects.get().state, page.get(f"/api/jobs/{id}/file").status_code) == (
        False,
        "cancelled",
        404,
    )


def test_the_agent_exports_stems_and_overwrites_none_of_the_users(use, project, workspace):
    assert "Wrote mix-02-Reverb.flac" in use("export", path="out/mix.flac", stems=True, bars=[2, 2])
    (workspace / "out/mix-02-Reverb.flac").write_bytes(b"mine")
    assert "did not write it" in use("export", path="out/mix.flac", stems=True, fails=True)
    use("project", action="export", path="a.dawproject")
    assert "8 notes" in use("project", action="import", path="a.dawproject")


def test_a_late_range_is_that_part_of_the_whole(export, project):
    do(project, project.owner, {"op": "remove_track", "track_id": -1}, score("1-30: C4 E4 G4 B4\n31: r/2 A3*8"))
    whole, _ = export("wav", bits=32)
    part, _ = export("wav", bits=32, start=31 * 4 * QUARTER, end=32 * 4 * QUARTER)
    whole, part = (soundfile.read(each)[0] for each in (whole, part))
    assert decibels(part) > -70
    assert np.allclose(part[: 2 * RATE - 500], whole[62 * RATE : 64 * RATE - 500], atol=1e-5)
    assert "only for audio" in " ".join(export("mid", stems=True)[1])
