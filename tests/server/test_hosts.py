import io
from datetime import timedelta

import numpy as np
import pytest
import soundfile
from django.utils.timezone import now

from apps.accounts.models import Token, User
from apps.music.records import Clip, Track
from apps.music.time import QUARTER
from apps.playback import takes
from apps.playback.models import Host, Take
from apps.playback.renderers import OnHost, renderer_for
from apps.projects import assets, store

JSON = "application/json"
GAIN = {
    "name": "@Gain",
    "label": "Gain",
    "unit": "dB",
    "default": 0.5,
    "is_stepped": False,
    "marks": ["-6.0", "-3", "0", "3", "6"],
}
ECHO = {
    "format": "vst3",
    "name": "Echo",
    "vendor": "",
    "version": "1",
    "id": "",
    "is_instrument": False,
    "params": [GAIN],
}
SCANNED = {"/plugins/Echo.vst3": {"plugins": [ECHO]}}


def song_of(user):
    return store.load(user.projects.first())[0]


@pytest.fixture
def sketch(use):
    use("project", action="create", title="Sketch")
    use("track", action="add", kind="audio")
    return User.objects.get()


def test_the_agent_finds_adds_and_sets_a_plugin(use, sketch):
    Host.objects.create(user=sketch, name="Laptop", scanned=SCANNED)
    assert use("plugin") == "Echo (effect)"
    assert "@Gain (default 0.5): 0=-6, 0.25=-3, 0.5=0, 0.75=3, 1=6 dB" in use("plugin", name="echo", track_id=1)
    assert "(Echo) @Gain=0.75" in use(
        "mix", strips=[{"track_id": 1, "effects": [{"effect": "plugin", "params": {"@Gain": 0.75}}]}]
    )


def test_songs_and_files_go_only_to_a_host_that_the_user_has_chosen(use, sketch, client):
    own = Host.objects.create(user=sketch, name="Laptop", scanned=SCANNED)
    use("plugin", name="echo", track_id=1)
    own.delete()
    other = User.objects.create(username="other")
    secret = Token.issue(other, Token.Kind.PAIRED)
    host = Host.objects.create(user=other, name="Theirs", scanned=SCANNED, token=other.tokens.get())
    host.allowed.add(sketch)
    file = assets.add(sketch, "a.state", io.BytesIO(b"private"), "state")

    def fetched():
        return client.get(f"/api/host/files/{file.hash}", headers={"Authorization": f"Bearer {secret}"}).status_code

    assert not isinstance(renderer_for(song_of(sketch), sketch), OnHost) and fetched() == 404
    host.chosen_by.add(sketch)
    assert isinstance(renderer_for(song_of(sketch), sketch), OnHost) and fetched() == 200


def test_a_looped_take_that_is_cut_off_goes_on_in_its_place(sketch, page, monkeypatch):
    body = {"track": 1, "start": 0, "loop": [0, 4 * QUARTER], "sides": "right"}
    ticket = page.post(f"/api/projects/{sketch.projects.get().id}/takes", body, JSON).json()
    audio = np.stack([np.zeros(5 * 8000), np.linspace(0, 0.5, 5 * 8000)], 1).astype("<f4").tobytes()

    def send(start, end, last=False):
        url = f"/api/host/takes?ticket={ticket}&start={start * 64_000}&rate=8000&last={last}"
        return page.post(url, audio[start * 64_000 : end * 64_000], "application/octet-stream").status_code

    assert [send(0, 1), send(0, 1), send(2, 3)] == [204, 204, 400]
    with monkeypatch.context() as patch:
        patch.setattr(takes, "MAX_SECONDS", 4)  # beyond which it could not become a clip
        assert send(1, 5) == 400
    Take.objects.update(touched=now() - timedelta(minutes=1))
    takes.finish_abandoned()
    assert [(clip.start, clip.length) for clip in song_of(sketch).all(Clip)] == [(0, 2 * QUARTER)]
    assert send(1, 5, last=True) == 204
    song = song_of(sketch)
    placed = sorted(
        (clip.start // QUARTER, clip.end // QUARTER, song.get(Track, clip.track_id).mute) for clip in song.all(Clip)
    )
    assert placed == [(0, 2, False), (0, 2, True), (0, 4, True), (2, 4, True)]
    last = song.all(Clip, 1)[0].audio
    sound = soundfile.read(io.BytesIO(b"".join(assets.pieces(last.file.hash))))[0]
    assert sound[round(last.offset * 8000)] == pytest.approx([0.4, 0.4], abs=1e-3)
