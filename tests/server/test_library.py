"""Scanning, browsing and playing the music library."""

import io
import json
import os
import random
import shutil
import struct
from datetime import timedelta
from pathlib import Path

import numpy as np
import pytest
from django.utils import timezone
from django.utils.module_loading import import_string
from mutagen.id3 import ID3, TIT2, TPE1, USLT
from PIL import Image

from apps.accounts.models import User
from apps.core import jobs
from apps.core.errors import RefusedError
from apps.core.models import Job
from apps.library import folders, mixes, scanning, storing
from apps.library.files import pool, words
from apps.library.models import Album, Artist, Problem, Song
from apps.projects import store
from tests.music_files import RATE, encoded, flac, frames_of, picture, sweep
from tests.server.test_exports import body_of
from tests.shared import DATA, needs_shared

API = "/api/library"


@pytest.fixture
def music(tmp_path, db):
    (folder := tmp_path / "music").mkdir()
    return folder


def scan(path, **options):
    return scanning.Scan(folders.add(str(path)), **options).run()[0]


def songs(page, **choice):
    return page.get(f"{API}/songs", choice).json()["items"]


def titles(page, **choice):
    return [song["title"] for song in songs(page, **choice)]


def post(page, path, /, **body):
    return page.post(API + path, body, "application/json")


def heard(page, ids, **options):
    return frames_of(body_of(page.get(f"{API}/stream", {"songs": ids, **options})))


def playlist_of(page, ids):
    id = post(page, "/playlists", name="Mine").json()["id"]
    assert post(page, f"/playlists/{id}/songs", songs=ids).status_code == 204
    return id


@needs_shared
def test_every_public_file_scans_with_its_values_and_decodes(page):
    root = DATA / "audio-tags"
    expected = json.loads((root / "expected.json").read_bytes())["files"]
    expected["mediafile/full.wma"] = expected["mediafile/full.ogg"] | {"mutagen": {"duration_s": 1.021}}
    # ffprobe misses these, and misreads the DSF.
    expected["mediafile/image.ape"]["has_cover"] = True
    expected["tinytag/synced_lyrics_milliseconds.mp3"]["has_lyrics"] = True
    expected["mediafile/full.dsf"] |= {"sample_rate": 5_644_800, "bit_depth": 1}
    assert scan(root) == f"Songs: {len(expected)}. New or changed: {len(expected)}. Unreadable: 0."
    for song in Song.objects.all():
        known = expected[name := song.path.relative_to(root.resolve()).as_posix()]
        artists = known["mutagen"].get("artists") or [known["artist"]] * bool(known["artist"])
        assert (song.title, song.artists.splitlines()) == (known["title"] or song.path.stem, artists), name
        assert song.album_title == (known["album"] or "").partition(";")[0], name
        facts = [known[fact] for fact in ("sample_rate", "bit_depth", "has_cover", "has_lyrics")]
        assert [song.rate, song.depth, song.has_cover, song.has_lyrics] == facts, name
        assert song.seconds == pytest.approx(known["mutagen"]["duration_s"], abs=0.07), name
        if name.startswith("mediafile/full") and song.format != "WAV":
            assert (song.disc, song.track, song.year, song.genre) == (4, 2, 2001, "the genre"), name
        assert (page.get(f"{API}/songs/{song.id}/cover").status_code == 200) == song.has_cover, name
        assert bool(page.get(f"{API}/songs/{song.id}/lyrics").json()) == song.has_lyrics, name
        if name == "mediafile/full.wma":
            assert "FFmpeg cannot decode" in page.get(f"{API}/stream", {"songs": song.id}).json()["detail"]
        else:
            assert len(heard(page, [song.id])) > 0, name


def test_a_scan_reads_only_what_changed_and_changes_no_file(music, page):
    paths = [flac(music / "a" / f"{name}.FLAC", title=name, artist="Old", album="Gone") for name in "xyz"]
    before = [(path.read_bytes(), path.stat().st_mtime_ns) for path in paths]
    assert "changed: 3" in scan(music)
    assert "Songs: 3. New or changed: 0" in scan(music)
    assert before == [(path.read_bytes(), path.stat().st_mtime_ns) for path in paths]
    ids = [song["id"] for song in songs(page)]
    flac(paths[0], title="w", artist="New")
    assert "Songs: 3. New or changed: 1" in scan(music)
    assert [(song["id"], song["title"]) for song in songs(page)] == list(zip(ids, "wyz", strict=True))
    paths[1].unlink(), paths[2].unlink()
    scan(music)
    assert ([each.name for each in Artist.objects.all()], Album.objects.count()) == (["New"], 0)


def test_any_changes_to_a_folder_leave_the_library_like_it(music, tmp_path, monkeypatch):
    monkeypatch.setattr(scanning, "BATCH", 3)
    chance, model = random.Random(1), flac(tmp_path / "model.flac")
    for _ in range(25):
        for _ in range(chance.randrange(5)):
            place = music.joinpath(*chance.choices("ab", k=chance.randrange(3)), f"{chance.randrange(4)}.flac")
            place.parent.mkdir(parents=True, exist_ok=True)
            old = chance.choice([None, *sorted(music.rglob("*.flac"))])
            if old and chance.random() < 0.3:
                old.replace(place)
            elif old and old.parent != music and chance.random() < 0.2:
                shutil.rmtree(old.parent)
            else:
                shutil.copy(model, place)
        scan(music)
        assert sorted(song.path for song in Song.objects.filter(is_missing=False)) == sorted(music.rglob("*.flac"))


def test_processes_read_a_large_folder_and_a_cancelled_scan_goes_on(music, monkeypatch):
    monkeypatch.setattr(scanning, "BATCH", 4)
    monkeypatch.setattr(pool, "WORTH_PROCESSES", 25)
    for number in range(30):
        flac(music / f"{number}.flac", title=number)

    def cancel(share):
        if share > 0.25:
            raise RefusedError("It was cancelled.")

    with pytest.raises(RefusedError):
        scan(music, progress=cancel)
    assert Song.objects.count() == 8
    assert "Songs: 30. New or changed: 22" in scan(music)


def test_lists_outlast_a_move_and_a_share_that_goes_offline(music, page, tmp_path):
    flac(music / "one.flac", title="One"), flac(music / "untagged.flac", sweep(0.3))
    scan(music)
    ids = [song["id"] for song in songs(page)]
    playlist = playlist_of(page, ids[::-1])
    page.put(f"{API}/favourites/{ids[0]}"), post(page, f"/history/{ids[0]}")
    heard(page, ids)
    music.rename(tmp_path / "away")
    assert "One cannot be read" in page.get(f"{API}/stream", {"songs": ids}).json()["detail"]
    with pytest.raises(RefusedError, match="cannot be read"):
        scanning.Scan(folders.Folder.objects.get()).run()
    assert ([song["is_missing"] for song in songs(page, playlist=playlist)], songs(page)) == ([True, True], [])
    (tmp_path / "away").rename(music)
    scan(music)
    assert [song["id"] for song in songs(page, playlist=playlist) if not song["is_missing"]] == ids[::-1]
    (music / "new").mkdir()
    (music / "one.flac").rename(music / "new/1.flac"), (music / "untagged.flac").rename(music / "new/other.flac")
    scan(music)
    assert (titles(page, playlist=playlist), Song.objects.count()) == (["other", "One"], 2)
    assert titles(page, own="favourites") == titles(page, own="history") == ["One"]


def test_what_cannot_be_read_is_listed_with_its_cause(music, page):
    (music / "text.mp3").write_text("not music"), (music / "empty.flac").touch(), (music / "._x.mp3").touch()
    (music / "bad.cue").write_text('FILE "a.flac" WAVE\nTRACK 01 AUDIO\nINDEX 01 soon')
    flac(music / "a.flac").rename(music / "really flac.mp3")
    (music / "loop").symlink_to(music)
    os.mkfifo(music / "pipe.mp3")
    shutil.copy(music / "really flac.mp3", os.fsencode(music) + "/青花瓷.flac".encode("gbk"))
    assert scan(music) == "Songs: 2. New or changed: 2. Unreadable: 3."
    causes = {Path(each.path).name: each.cause for each in Problem.objects.all()}
    assert ("Line 3" in causes["bad.cue"], "is not music" in causes["text.mp3"]) == (True, True)
    assert [(song["title"], song["format"]) for song in songs(page)] == [("really flac", "FLAC"), ("青花瓷", "FLAC")]
    assert len(heard(page, [songs(page)[1]["id"]])) == 0.2 * RATE


def test_damaged_files_never_stop_a_scan_or_fail_a_request(music, page, tmp_path):
    chance = random.Random(2)
    for ending in ("mp3", "flac", "m4a", "ogg", "wav", "wv"):
        whole = encoded(tmp_path / f"x.{ending}", sweep(0.2), "-metadata", "title=x").read_bytes()
        for number in range(8):
            data = bytearray(whole[: chance.choice([len(whole), chance.randrange(len(whole))])])
            for _ in range(3):
                data[chance.randrange(min(len(data), 200))] = chance.randrange(256)
            (music / f"{number}.{ending}").write_bytes(data)
    scan(music)
    assert Song.objects.count() + Problem.objects.count() == 48
    for song in songs(page):
        answer = page.get(f"{API}/stream", {"songs": song["id"]}, headers={"Range": "bytes=0-99999"})
        assert answer.status_code == 400 or len(body_of(answer)) == int(answer["Content-Length"])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((text, "gbk") for text in ("周杰伦", "爱", "七里香 Live", "後來的我們\n五月天\n自傳")),
        *((text, "cp1252") for text in ("Björk", "Größe", "Déjà vu à côté", "Don’t", "É")),
        ("Группа крови\nКино", "cp1251"),
        ("さくらんぼ\n大塚愛", "cp932"),
        ("Sigur Rós 歌", "utf-8"),
        ("歌词", "utf-16"),
    ],
)
def test_text_that_does_not_name_its_encoding(text, encoding):
    assert words.decode(text.encode(encoding)) == text


def test_old_chinese_tags_and_lyrics_read_right_and_match_anywhere(music, page):
    old = lambda text: {"encoding": 0, "text": text.encode("gbk").decode("latin-1")}  # noqa: E731
    tags = ID3(encoded(music / "a.mp3", sweep(0.2)))
    for frame in (TIT2(**old("最长的电影")), TPE1(**old("周杰伦")), USLT(**old("我们的开始"))):
        tags.add(frame)
    tags.save()
    wav = encoded(music / "b.wav", sweep(0.2)).read_bytes() + b"LIST" + struct.pack("<I4s4sI", 18, b"INFO", b"INAM", 5)
    (music / "b.wav").write_bytes(wav + "晴天\0\0".encode("gbk"))
    (music / "B.LRC").write_bytes("[ti:晴天]\r\n[offset:500]\r\n[00:02.5][00:09]故事的小黄花\r\n".encode("gbk"))
    scan(music)
    film, sunny = songs(page, search="的电")[0], songs(page, search="天")[0]
    assert (film["title"], film["artists"][0]["name"], sunny["title"]) == ("最长的电影", "周杰伦", "晴天")
    assert page.get(f"{API}/songs/{film['id']}/lyrics").json() == [{"time": None, "text": "我们的开始"}]
    lines = page.get(f"{API}/songs/{sunny['id']}/lyrics").json()
    assert lines == [{"time": time, "text": "故事的小黄花"} for time in (2, 8.5)]


def test_albums_artists_folders_and_search(music, page):
    flac(music / "Hits/CD2/1.flac", title="Björk 100%", artist=["AC/DC", "Guest"], album="Hits", tracknumber="1/9")
    flac(
        music / "Hits/CD1/2.flac",
        None,
        96_000,
        "PCM_24",
        title="Zed",
        artist="Björk; Guest",
        album="Hits",
        tracknumber=2,
    )
    flac(music / "Other/1.flac", title="A", artist="guest", album="Hits")
    (music / "Hits/CD1/Folder.PNG").write_bytes(picture("red"))
    scan(music)
    groups = lambda kind, **query: page.get(f"{API}/groups/{kind}", query).json()["items"]  # noqa: E731
    assert [(each["name"].lower(), each["songs"]) for each in groups("artists")] == [
        ("ac/dc", 1),
        ("björk", 1),
        ("guest", 3),
    ]
    various, other = sorted(groups("albums"), key=lambda each: -each["songs"])
    assert (various["artist"], other["artist"], other["cover"]) == (None, "guest", None)
    assert [(each["title"], each["is_hi_res"]) for each in songs(page, album=various["id"])] == [
        ("Zed", True),
        ("Björk 100%", False),
    ]
    cover = Image.open(io.BytesIO(page.get(f"{API}/songs/{various['cover']}/cover?size=small").content))
    assert (cover.size, cover.getpixel((9, 9))[0] > 250) == ((96, 96), True)
    assert groups("albums", parent=groups("artists", search="c/d")[0]["id"]) == [various]
    assert titles(page, search="BJORK") == ["Björk 100%", "Zed"]
    assert (titles(page, search="%"), titles(page, search="hits zed"), titles(page, search="_\0")) == (
        ["Björk 100%"],
        ["Zed"],
        [],
    )
    hits = groups("folders", parent=groups("folders")[0]["id"])[0]
    deep = page.get(f"{API}/queue", {"folder": hits["id"], "deep": True}).json()
    assert (songs(page, folder=hits["id"]), deep) == ([], [each["id"] for each in songs(page, album=various["id"])])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_cue_sheet_cuts_an_album_that_plays_without_gaps(music, page, encoding):
    flac(music / "image.flac", whole := sweep(3))
    tracks = [("序曲", "00:00:00"), ("Two", "00:01:13"), ("Three", "00:02:00")]
    lines = [f' track 0{n} audio\r\n  TITLE "{name}"\r\n  INDEX 01 {at}\r\n' for n, (name, at) in enumerate(tracks, 1)]
    head = 'REM DATE 1999\r\nPERFORMER "乐队"\r\nTITLE "Live"\r\nFILE "C:\\rips\\Image.wav" WAVE\r\n'
    (music / "album.CUE").write_bytes((head + "".join(lines)).encode(encoding))
    scan(music)
    found = songs(page, album=Album.objects.get().id)
    assert [(each["title"], each["year"], each["artists"][0]["name"]) for each in found] == [
        (name, 1999, "乐队") for name, _ in tracks
    ]
    assert np.array_equal(heard(page, [each["id"] for each in found]), whole)
    assert np.array_equal(heard(page, [found[1]["id"]]), whole[RATE + 13 * 588 : 2 * RATE])


@pytest.mark.parametrize("format", ["flac", "wv", "aiff", "m4a -c:a alac", "mp3", "m4a", "ogg", "opus"])
def test_an_album_has_no_gap_and_any_range_of_it_is_right(music, page, format):
    ending, *options = format.split()
    for number, part in enumerate(np.split(whole := sweep(5), [2 * RATE + 147])):
        encoded(music / f"{number}.{ending}", part, *options)
    scan(music)
    ids, is_lossless = [song["id"] for song in songs(page)], songs(page)[0]["is_lossless"]
    joined = heard(page, ids)
    whole = sweep(5, 48_000) if ending == "opus" else whole
    assert len(joined) == len(whole)
    assert np.sqrt(np.mean((joined - whole) ** 2)) <= (0 if is_lossless else 600)
    chance = random.Random(3)
    for first in (chance.randrange(len(whole) - 5000) for _ in range(12)):
        at = 44 + 4 * first - 1
        answer = page.get(f"{API}/stream", {"songs": ids}, headers={"Range": f"bytes={at}-{at + 20_000}"})
        piece = np.frombuffer(body_of(answer)[1:], "<i2").reshape(-1, 2)
        assert np.abs(piece - joined[first : first + 5000]).max() <= (0 if is_lossless else 100), first


def test_replay_gain_is_applied_and_never_clips(music, page):
    gains = {"track_gain": "+12,0 dB", "track_peak": "0.5", "album_gain": "-6.02 dB"}
    path = flac(music / "a.flac", **{f"replaygain_{name}": value for name, value in gains.items()})
    scan(music)
    id = Song.objects.get().id
    peaks = [heard(page, [id], gain=gain).max() for gain in ("off", "album", "track")]
    assert peaks == pytest.approx([12_000, 6000, 24_000], rel=0.001)
    answer = page.get(f"{API}/songs/{id}/file", headers={"Range": "bytes=4-9"})
    assert (answer.status_code, body_of(answer)) == (206, path.read_bytes()[4:10])


@pytest.mark.django_db(transaction=True)
def test_playlists_are_ordered_and_private_and_folders_are_the_owners(music, page, user):
    for name in "abcd":
        flac(music / f"{name}.flac", title=name)
    scan(music)
    order = [song["id"] for song in songs(page)] * 2
    playlist, chance = playlist_of(page, order), random.Random(4)
    for _ in range(20):
        index, to = chance.randrange(8), chance.randrange(8)
        post(page, f"/playlists/{playlist}/move", index=index, song=order[index], to=to)
        order.insert(to, order.pop(index))
        assert [song["id"] for song in songs(page, playlist=playlist)] == order
    assert post(page, f"/playlists/{playlist}/move", index=0, song=order[0], to=None).status_code == 204
    assert post(page, f"/playlists/{playlist}/move", index=7, song=order[7], to=0).status_code == 409
    page.put(f"{API}/favourites/{order[0]}")
    assert [page.get(f"{API}/folders").status_code, post(page, "/folders", path=str(music)).status_code] == [403, 403]
    page.force_login(User.owner())
    assert page.get(f"{API}/songs", {"playlist": playlist}).status_code == 404
    assert post(page, f"/playlists/{playlist}/songs", songs=order).status_code == 404
    assert songs(page, own="favourites") == []
    assert [post(page, "/folders", path=path).status_code for path in ("music", str(music / "a.flac"), "")] == [400] * 3
    jobs.run(post(page, "/folders", path=f' "{music.parent}" ').json()["id"])
    (folder,) = page.get(f"{API}/folders").json()["folders"]
    assert folder["job"]["report"] == ["Songs: 4. New or changed: 0. Unreadable: 0."]
    page.delete(f"{API}/folders/{folder['id']}")
    assert (songs(page), user.playlists.get().entries.count()) == ([], 7)
    page.delete(f"{API}/missing")
    assert user.playlists.get().entries.count() == 0
    page.logout()
    assert page.get(f"{API}/stream", {"songs": order[0]}).status_code == 401


def test_the_tool_searches_and_says_when_no_player_is_open(music, use):
    assert "empty" in use("music_player", action="search", query="blue", fails=True)
    for number, tags in enumerate([{"album": "Blue"}, {"artist": "Blue"}, {"title": "So Blue"}]):
        flac(music / f"{number}.flac", **tags)
    scan(music)
    lines = use("music_player", action="search", query="BLUE").splitlines()
    assert [line.split(" ", 1)[1] for line in lines] == [
        f"{each}, 0:00, FLAC 44.1 kHz 16 bit" for each in ("So Blue", "Blue – 1", "0, Blue")
    ]
    assert "No player is open" in use("music_player", action="play", query=lines[2].split()[0], fails=True)


@pytest.mark.django_db(transaction=True)
def test_a_song_is_a_reference_or_a_clip_and_a_mix_becomes_a_song(music, use, project, page, settings, tmp_path):
    time = np.arange(4 * RATE) / RATE
    tone = np.repeat(np.sin(2 * np.pi * 997 * time)[:, None], 2, 1) * 10 ** (-23 / 20)  # -23 LUFS by definition
    encoded(music / "Tone.wv", (tone * 32768).astype(np.int16))
    scan(music)
    assert "-23.0 LUFS" in use("use_song", query="tone", role="reference")
    report = use("listen")
    assert ('Reference "Tone": -23.0 LUFS' in report, "Its tone against the reference" in report) == (True, True)
    use("use_song", query="tone", role="clip", start="3")
    song = store.load(project)[0]
    assert song.tempo.seconds_at(song.end) == pytest.approx(
        song.tempo.seconds_at(song.meter.bar(3).start) + 4, abs=0.01
    )
    project.shares.create(user=(viewer := User.objects.create_user("viewer")), role="viewer")
    page.force_login(viewer)
    path, body = f"{API}/projects/{project.id}", {"song": Song.objects.get().id}
    tries = [
        page.put(f"{path}/reference", body, "application/json"),
        page.delete(f"{path}/reference"),
        page.post(f"{path}/clips", body, "application/json"),
    ]
    assert ([each.status_code for each in tries], page.get(f"{path}/reference").json()["levels"]["name"]) == (
        [403] * 3,
        "Tone",
    )
    page.force_login(project.owner)
    settings.DATA_DIR = tmp_path
    body = {"ending": "flac", "options": {"artist": "Me"}}
    jobs.run(job := page.post(f"/api/projects/{project.id}/exports", body, "application/json").json()["id"])
    assert (done := Job.objects.get(id=job)).state == "done", done.report
    assert [post(page, "/mixes", job=job).status_code for _ in range(2)] == [200, 200]
    assert titles(page, search="me") == [project.title]
    assert [mixes.stored_bytes(each) for each in (project.owner, viewer)] == [done.size, 0]
    [mix], [tone] = songs(page, search="me"), songs(page, search="tone")
    assert (mix["is_removable"], tone["is_removable"]) == (True, False)
    assert page.delete(f"{API}/mixes/{tone['id']}").status_code == 404
    page.force_login(viewer)
    assert page.delete(f"{API}/mixes/{mix['id']}").status_code == 404
    page.force_login(project.owner)
    assert page.delete(f"{API}/mixes/{mix['id']}").status_code == 204
    assert (titles(page), mixes.stored_bytes(project.owner), Artist.objects.count()) == (["Tone"], 0, 0)


def test_a_reference_follows_its_song_and_outlasts_it(music, page, project):
    file, path = flac(music / "a.flac", sweep(1), title="Model"), f"{API}/projects/{project.id}/reference"
    scan(music)
    page.put(path, {"song": Song.objects.get().id}, "application/json")
    file = file.rename(music / "b.flac")
    scan(music)
    assert page.get(path).json()["song"] == Song.objects.get().id
    file.unlink()
    scan(music)
    storing.forget_missing()
    assert (page.get(path).json()["song"], page.get(path).json()["levels"]["name"]) == (None, "Model")


def test_the_clock_scans_each_folder_that_is_an_hour_old(music, page, settings):
    def tick():
        import_string(settings.CELERY_BEAT_SCHEDULE["library"]["task"])()
        for job in Job.objects.filter(state="running"):
            jobs.run(job.id)
        return titles(page)

    flac(music / "One.flac")
    folders.add(str(music))
    assert tick() == ["One"]
    flac(music / "Two.flac")
    assert tick() == ["One"]
    Job.objects.update(touched=timezone.now() - timedelta(hours=1))
    assert (tick(), Job.objects.count()) == (["One", "Two"], 1)


def test_a_folder_around_the_data_shows_nobodys_files_and_swallows_no_folder_that_it_skips(music, page, settings):
    settings.DATA_DIR, settings.WORKSPACE_ROOT = music / "atri", music / "spaces"
    for name in ("Public", "atri/files/exports/Export", "spaces/2/Private", "atri/Mixes/2/Mix", ".hidden/Chosen"):
        flac(music / f"{name}.flac")
    scan(music / "atri/Mixes")
    scan(music)
    scan(f"'{music / '.hidden'}' ")
    assert titles(page) == ["Chosen", "Mix", "Public"]
