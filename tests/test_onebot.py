"""A OneBot 11 client on loopback, against the real server."""

import base64
import io
import threading
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from websockets.exceptions import InvalidStatus

from apps.connectors import wording
from apps.connectors.onebot import segments
from apps.connectors.voice import sound
from tests.model_server import KEY, Say
from tests.qq import BOT, ME, Client
from tests.servers import Server, until
from tests.service_server import ServiceServer

STRANGER, GROUP = 30003000, 40004000


def segment(kind, **data):
    return {"type": kind, "data": data}


@pytest.fixture(scope="module")
def model():
    with ServiceServer() as server:
        yield server


@pytest.fixture(scope="module")
def server(model, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("qq") / "data").sign_up() as server:
        provider = server.post("/api/settings/providers", name="P", url=model.url("openai"), api_key=KEY)["id"]
        server.post("/api/settings/models", provider_id=provider, name="scripted", sees_images=True)
        server.post("/api/channels/services", job="hearing", provider_id=provider)
        server.send("PATCH", "/api/memory", json={"learns": False})
        yield server
    assert "Traceback" not in server.output


@pytest.fixture
def qq(server, model):
    model.requests.clear()
    with ExitStack() as stack:
        client = Client(server, stack)
        assert "linked to owner" in client.ask(f"/link {server.post('/api/channels/code').lower()}")
        yield client
    assert model.script == []


def test_a_song_is_written_and_comes_back_as_audio_and_as_a_file(qq, model):
    model.script += [
        Say(
            calls=[
                ("project", {"action": "create", "title": "From QQ", "tempo": 120}),
                ("track", {"action": "add", "instrument": "flute"}),
                ("midi_write", {"track_id": 1, "score": "1-2: A4/1"}),
                ("project", {"action": "export", "path": "qq.mid"}),
            ]
        ),
        Say("Here it is. [CQ:at,qq=all]"),
    ]
    qq.write([segment("text", text="写一首歌")])
    [file], words, [record] = (qq.read()["message"] for _ in range(3))
    assert words == [segment("text", text="Here it is. [CQ:at,qq=all]")]
    assert (file["type"], file["data"]["name"], record["type"]) == ("file", "qq.mid", "record")
    midi, mp3 = (
        base64.b64decode(each["data"]["file"].removeprefix("base64://"), validate=True) for each in (file, record)
    )
    audio, rate = soundfile.read(io.BytesIO(mp3))
    assert midi.startswith(b"MThd")
    assert 4 <= len(audio) / rate < 10
    assert 0.1 < np.abs(audio).max() <= 1
    spectrum = np.abs(np.fft.rfft(audio[rate // 2 : rate // 2 + rate]))
    assert spectrum[430:450].max() > 0.3 * spectrum.max()


def test_strangers_spent_codes_wrong_tokens_and_noise_are_ignored(qq, server, model):
    with pytest.raises(InvalidStatus):
        qq.connect(token="wrong")
    for noise in ("{", "[]", '{"post_type": "meta_event", "meta_event_type": "heartbeat"}', '{"echo": {}}'):
        qq.events.send(noise)
    code = server.post("/api/channels/code")
    qq.write(f"/link {code}", STRANGER, GROUP)
    assert "Mode" in qq.ask("/mode")
    for message, options in (
        (f"/link {code}", {"user": STRANGER}),
        ("Hello", {"user": STRANGER}),
        ("No wake word", {"group": GROUP}),
        ("Atrium is no wake word", {"group": GROUP}),
        ("ATRI hello", {"group": GROUP, "anonymous": {"id": 1}}),
    ):
        qq.write(message, **options)
    assert "Mode" in qq.ask("/mode", message_id=777)
    qq.change(groups="123")
    qq.write("ATRI not on the list", group=GROUP)
    qq.write("/mode", message_id=777)
    assert "no command" in qq.ask("/nonsense")
    assert model.requests == []
    shown = server.get("/api/channels/adapters")[-1]
    assert (shown["connected"], shown["account"]) == (True, str(BOT))
    qq.api.close()
    until(lambda: not server.get("/api/channels/adapters")[-1]["connected"])


def test_a_group_wakes_it_and_hears_nothing_private(qq, model):
    assert "Kept" in qq.ask("/remember My stage name is Nightjar")
    model.script += [Say("One"), Say("Two"), Say("Three")]
    qq.write(f"[CQ:at,qq={BOT}] my stage name &#91;x&#93; &amp;#91;[CQ:face,id=178]", group=GROUP, message_id=99)
    reply = [segment("reply", id="99"), segment("at", qq=str(ME)), segment("text", text="One")]
    assert qq.read() == {"group_id": GROUP, "message": reply}
    assert "my stage name [x] &#91;[face 178]" in str(model.requests[0])
    assert "closed in a group" in qq.ask("ATRI /memory", group=GROUP)
    assert "new chat" in qq.ask("atri: /new", group=GROUP)
    assert qq.ask("小助手我的艺名 stage name", group=GROUP) == "Two"
    assert "Nightjar" not in str(model.requests)
    assert qq.ask("My stage name?", sub_type="group", group_id=GROUP) == "Three"
    assert "Nightjar" in str(model.requests[-1])


def test_questions_and_approvals_are_answered_in_words_and_long_replies_are_split(qq, server, model):
    server.send("PUT", "/api/settings/preferences", json={"level": "yolo"})  # forgetting asks at any level
    assert "Kept" in qq.ask("/remember Hates banjos")
    asking = ("ask_user", {"question": "Which?", "choices": ["Old", "New"]})
    model.script += [Say(calls=[asking, ("forget", {"words": "banjo"})]), Say("音" * 4000 + "乐")]
    assert qq.ask("Go") == "Which?\n1. Old\n2. New"
    assert qq.ask("2").startswith("Allow forget: Hates banjos")
    assert [qq.ask("好的"), qq.text()] == ["音" * 4000, "乐"]
    assert "The user answered: New" in str(model.requests[-1])
    assert "banjo" not in str(server.get("/api/memory")["facts"])


def test_images_files_voice_and_quotes_reach_the_model(qq, model, tmp_path):
    Image.new("RGB", (9, 9), "red").save(tmp_path / "a.png")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as files:
        threading.Thread(target=files.serve_forever, args=[0.02], daemon=True).start()
        url = f"http://127.0.0.1:{files.server_port}"
        image = segment("image", file="a.image", url=f"{url}/a.png")
        assert "private address" in qq.ask([image])
        qq.change(files_url=url)
        model.heard, model.script = "Make it slower", [Say("Seen.")]
        qq.data = {
            "get_msg": {"message": "Their idea"},
            "get_file": {"base64": base64.b64encode(b"La la lyrics").decode()},
            "get_record": {"base64": base64.b64encode(sound.as_mp3(np.zeros(8000), 16_000, 32)).decode()},
        }
        file, voice = segment("file", file="../words.txt", file_id="f", file_size=12), segment("record", file="a.amr")
        assert qq.ask([segment("reply", id="5"), image, file, voice, {"type": "shake", "data": None}]) == "Seen."
        files.shutdown()
    for part in ("> Their idea", "La la lyrics", "[shake] Make it slower", "data:image/png"):
        assert part in str(model.requests[0])
    qq.data = {"get_image": {"file": str(tmp_path / "a.png")}}
    assert "neither an address nor the content" in qq.ask([segment("image", file="b.image")])


def test_a_reply_outlives_its_connection_and_comes_over_an_api_and_event_pair(qq, model):
    model.script += [
        Say("Worth the wait, I hope", gate=(gate := threading.Event())),
        Say("Stopped in mid-word", gate=threading.Event()),
    ]
    qq.write("Go")
    until(lambda: model.requests)
    qq.api.close()
    gate.set()
    qq.api, qq.events = qq.connect("API"), qq.connect("Event")
    assert qq.text() == "Worth the wait, I hope"
    qq.write("Again")
    until(lambda: len(model.requests) == 2)
    assert "stopped this turn" in qq.ask("/stop") or "stopped this turn" in qq.text()


def escaped(text):
    return text.replace("&", "&amp;").replace("[", "&#91;").replace("]", "&#93;")


tricky = st.lists(st.sampled_from(["&", "[", "]", ",", "=", "&#91;", "&amp;", "[CQ:at]", "音 "]), min_size=1).map(
    "".join
)


@given(tricky, tricky)
def test_a_cq_string_reads_as_its_array(text, value):
    string = f"{escaped(text)}[CQ:share,title={escaped(value).replace(',', '&#44;')}][CQ:shake]"
    array = [segment("text", text=text), segment("share", title=value), segment("shake")]
    assert segments.Said(message=string) == segments.Said(message=array)


@given(st.lists(st.tuples(st.text("a。 \n🎵", max_size=5), st.integers(1, 3000)), max_size=5))
def test_splitting_keeps_every_word_within_the_limit(parts):
    text = "".join(piece * times for piece, times in parts)
    assert all(len(part) <= 4000 for part in segments.split(text))
    assert "".join("".join(segments.split(text)).split()) == "".join(text.split())


def test_choices_are_picked_by_number_only_if_they_exist():
    waiting = {"kind": "question", "choices": ["A", "B"], "multiple": True, "message": 1, "call": "c", "agent": 1}
    picked = [wording.response_to(waiting, words, 1).response for words in ("2, 1", "90")]
    assert [(each.choices, each.text) for each in picked] == [(["B", "A"], ""), ([], "90")]
