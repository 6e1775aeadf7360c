"""Files as people save and type them. Each gives the clean file's result, or a message that names the cause."""

import codecs
import io
import json
import re
import unicodedata

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.core import registry
from apps.library.extras import lyrics_of
from apps.library.files import words
from apps.library.models import Problem, Song
from apps.memory.models import Item
from apps.music import formats, timeline
from apps.music.errors import MusicError
from apps.skills import catalog
from apps.workspace import texts
from tests.music_files import flac, sweep
from tests.server import reach
from tests.server.reach import put
from tests.server.test_library import scan
from tests.songs import song_with

agent = reach.agent
WAYS = {
    "marked": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "western": lambda text: text.encode("cp1252"),
    "spaces after": lambda text: text.replace("\n", " \t\n").encode(),
    "empty lines": lambda text: f"\n{text}".replace("\n", "\n\n").encode(),
    "unended": lambda text: text.rstrip().encode(),
}
SCORE = (
    "swing 58\n1-2: v90 C2/8x6 G2/8t r Bb1 | {Fm9}/2 // Über\n3 kick: v110 x.X. o...\n4-5 = 1-2 +12\n1-2 cc11: 60 120\n"
)
AGENT = "---\nname: scout\ndescription: Über alles\ntools: Read, Grep\ncontext: fork\nmaxTurns: 4\n---\nIt’s “fine”…\n"
SERVERS = json.dumps(
    {"mcpServers": {"t": {"command": "t", "args": ["Über"], "env": {"A": "b"}}}}, indent=1, ensure_ascii=False
)
CUE = 'PERFORMER "Über"\nFILE "Café.wav" WAVE\nTRACK 01 AUDIO\nTITLE "It’s"\nINDEX 01 00:00:00\n'
CUE += "TRACK 02 AUDIO\nINDEX 01 00:01:00\n"
PROJECT = json.dumps({"title": "Über", "tracks": [{"notes": [{"pitch": 62}]}]}, indent=1, ensure_ascii=False)


def saved(text, *retyped):
    """In every way, and then as each of `retyped` changes it."""
    return [way(text) for way in WAYS.values()] + [change(text).encode() for change in retyped]


def fenced(text):
    return f"```text\n{text}\n```\n"


def pasted(text):
    return text.replace(" ", "\xa0")


def test_score_text():
    def written(text):
        song = song_with(text)
        return [timeline.read(song, 1, kind).tolist() for kind in ("notes", "events")]

    def shouted(text):
        return re.sub(r"swing|v\d|x6|8t|kick|cc11", lambda found: found[0].upper(), text)

    def wide(text):
        return text.translate(str.maketrans(":|[]{}/=C1-", "：｜［］｛｝／＝Ｃ１—"))

    for data in saved(SCORE, fenced, pasted, shouted, wide):
        assert written(texts.decoded(data)) == written(SCORE), data


@pytest.mark.parametrize(("kind", "path"), [("agent", "agents/{}.MD"), ("skill", "skills/{}/Skill.MD")])
def test_skills_and_agents(user, workspace, kind, path):
    retyped = [
        lambda text: re.sub(r"(?m)^\w+:|fork", lambda found: found[0].upper(), text),
        lambda text: text.replace("tools: ", "tools："),
        lambda text: text.replace("tools:", " tools :"),
        lambda text: text.replace(": ", ":\xa0"),
    ]
    found = []
    for number, data in enumerate([AGENT.encode(), *saved(AGENT, fenced, *retyped)]):
        file = put(workspace, f".claude/{path.format(number)}", data)
        found.append(catalog.entries(user, kind)["scout"].read.definition)
        file.unlink()
    assert found == [found[0]] * len(found)
    assert (found[0].tools, found[0].body, found[0].forks) == (["Read", "Grep"], "It’s “fine”…", True)


def test_instructions(agent, workspace):
    for data in saved("Über: it’s “fine”…\n"):
        put(workspace, "Agents.md", data)
        assert "Über: it’s “fine”…" in registry.prompt_for(agent.fresh())


def test_mcp_servers(page, workspace):
    def capitals(text):
        return re.sub(r'"(mcpServers|command|args|env)"', lambda found: found[0].title(), text)

    for data in saved(SERVERS, fenced, pasted, capitals, lambda text: text.replace('"env"', '"url": null, "env"')):
        put(workspace, ".MCP.json", data)
        [server] = page.get("/api/mcp/beside").json()["proposed"]
        assert (server["command"], server["variables"], server["problem"]) == ("t 'Über'", "A=b", ""), data


def test_cue_sheets_and_lyrics(db, tmp_path):
    flac((music := tmp_path / "music") / unicodedata.normalize("NFD", "Café.flac"), sweep(2))
    sheets = saved(CUE, lambda text: re.sub("[A-Z]{4,}", lambda found: found[0].lower(), text))
    sheets.append(re.sub('"(.*)"', r"“\1”", CUE).encode())
    for sheet, lyrics in zip(sheets, saved("[OFFSET:500]\n[00:01.00]Über\n", pasted, fenced), strict=True):
        put(music, "sheet.CUE", sheet), put(music, "CAFÉ.LRC", lyrics)
        scan(music)
        first, second = Song.objects.filter(is_missing=False).order_by("part")
        assert (first.label, second.start, lyrics_of(first)) == ("Über – It’s", 1, [(0.5, "Über")]), sheet


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("Café.wav", "", "not beside"), ("INDEX 01 00:00:00", "", "line 3 has no INDEX"), ("01:00", "1.0", "Line 7")],
)
def test_a_bad_cue_sheet_is_listed_and_the_scan_goes_on(db, tmp_path, old, new, cause):
    flac((music := tmp_path / "music") / "Café.flac", sweep(2))
    put(music, "sheet.cue", CUE.replace(old, new))
    assert scan(music).startswith("Songs: 1.")
    assert cause in Problem.objects.get().cause


def test_projects_as_json():
    def read(data):
        [(song, _)] = formats.read_songs("project.JSON", io.BytesIO(data))
        return song.head.title, timeline.read(song, 1, "notes")["pitch"].tolist()

    for name, way in WAYS.items():
        assert name == "western" or read(way(PROJECT)) == ("Über", [62])
    with pytest.raises(MusicError, match="neither UTF-8 nor UTF-16"):
        read(WAYS["western"](PROJECT))
    with pytest.raises(MusicError, match=r"not plain JSON: .* line 1, column 1"):
        read(fenced(PROJECT).encode())


def test_memory_documents(page):
    for data in saved("Über\nIt’s “fine”…\n"):
        page.post("/api/memory/documents", {"file": SimpleUploadedFile("NOTES.TXT", data)})
        assert Item.objects.get().text == "Über It’s “fine”…"


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", "Über|Bäss Ü|ÉTÉ À PARIS|Não é só ação|It’s “fine”…"),
        ("gbk", "鼓|钢琴|弦乐 1"),
        ("big5", "鋼琴獨奏與樂隊|今天的天氣很好，我們一起去唱歌"),
        ("cp932", "ピアノ|メロディー|歌詞：桜の花が咲く"),
        ("cp1251", "Фортепиано|Бас гитара и барабаны"),
    ],
)
def test_short_texts_in_old_encodings_read_alike_everywhere(encoding, names):
    for name in names.split("|"):
        data = name.encode(encoding)
        track = b"\0\xff\x03" + bytes([len(data)]) + data + b"\0\x90\x3c\x40\x60\x80\x3c\0\0\xff\x2f\0"
        midi = b"MThd\0\0\0\x06\0\0\0\x01\0\x60MTrk" + len(track).to_bytes(4) + track
        song = formats.read_notes("a.mid", io.BytesIO(midi))[0]
        assert (song.tracks[-1].name, texts.decoded(data), words.decode(data)) == (name, name, name)
        assert texts.encoded(name, data) == data


def test_a_long_text_is_not_judged_by_one_odd_place_nor_by_where_it_is_cut(tmp_path):
    western = "Déjà vu, à la française.\n" * 99 + "«É» ¿¡¡¡\n"
    assert texts.decoded(western.encode("cp1252")) == western
    for encoding in ("utf-8", "utf-16"):
        (file := tmp_path / encoding).write_bytes(("a" + "音🎵" * 9000).encode(encoding))
        assert all(texts.text_of(file, most).startswith("a音🎵音") for most in range(10, 17))
