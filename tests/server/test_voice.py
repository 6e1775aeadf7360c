import io

import numpy as np
import pytest
import soundfile
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.agent.models import Service
from apps.connectors import wording
from apps.connectors.voice import sound, speech
from tests.model_server import Say
from tests.server.turns import settle, turn, waiting
from tests.service_server import ServiceServer
from tests.speech import needs_voice, spoken

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def model():
    with ServiceServer() as server:
        yield server


def hear(page, content, **query):
    return page.post("/api/channels/voice/hear", {"file": SimpleUploadedFile("a.wav", content)}, query_params=query)


def speak(page, text):
    return page.post("/api/channels/voice/speak", {"text": text}, "application/json").content


@needs_voice
def test_a_provider_hears_nothing_from_before_the_wake_word(model, one_wire, page):
    Service.objects.create(job="hearing", provider=one_wire.provider)
    model.heard = "Play the song."

    def overheard(samples, wake_word="Hey Studio"):
        return hear(page, sound.as_wav(samples), wake_word=wake_word, language="en").json()["text"]

    chord = sum(np.sin(2 * np.pi * hertz * np.arange(32_000) / 16_000) for hertz in (220, 277, 330)) / 4
    assert [overheard(each) for each in (spoken("I will be home for dinner"), chord, spoken(1))] == [None] * 3
    assert "piano louder" in overheard(spoken(0.4, "Hey Studio, make the piano louder", 0.9))
    assert overheard(spoken(0.4, "Hey Computer", 0.9), "Hey Computer") == ""
    assert model.served == []
    assert hear(page, sound.as_wav(spoken("Play the song"))).json()["text"] == "Play the song."
    assert [path for path, _ in model.served] == ["transcriptions"]


@needs_voice
def test_the_local_voice_says_what_the_local_ear_understands(page):
    for job in ("hearing", "speaking"):
        Service.objects.create(job=job)
    made = speak(page, "I made the **piano** louder.\n```\n1: C4 D4\n```")
    assert hear(page, made).json()["text"].lower().strip(".") == "i made the piano louder"


def test_a_provider_speaks_and_bad_sound_or_a_missing_model_is_named(model, one_wire, page):
    assert "No model is set up for hearing" in hear(page, sound.as_wav(np.zeros(9))).json()["detail"]
    assert "could not be read" in hear(page, b"#EXTM3U\nsong.wav").json()["detail"]
    Service.objects.create(job="speaking", provider=one_wire.provider, voice="nova")
    assert soundfile.info(io.BytesIO(speak(page, "In F# [minor](http://a.example)"))).duration == 0.5
    assert b'"In F sharp minor"' in model.served[0][1]
    assert page.get("/api/channels/voice").json() == {"hearing": False, "speaking": True}
    assert page.get("/api/channels/services").status_code == 403
    assert len(speech.sayable("A sentence. " * 200)) <= speech.LONGEST


@pytest.mark.parametrize(("words", "is_deleted"), [("Yes.", True), ("No!", False), ("Yes, but not that one", False)])
def test_an_approval_is_answered_aloud(model, one_wire, page, chat, project, words, is_deleted):
    model.script += [Say(calls=[("project", {"action": "delete", "title": project.title})]), Say("Right.")]
    turn(chat)
    message, call = waiting(chat)
    body = {"session": chat.id, "message": message.id, "call": call["id"], "text": words}
    assert [page.post("/api/channels/voice/answer", body, "application/json").json() for _ in range(2)] == [True, False]
    settle()
    project.refresh_from_db()
    assert project.deleted == is_deleted


@pytest.mark.parametrize(
    ("text", "rest"),
    [("Hey, Studios. Stop.", "Stop."), ("So. Hay studio, go", "go"), ("In the studio", None), ("", None)],
)
def test_a_wake_word_may_be_spelled_a_little_differently(text, rest):
    assert wording.woken_by_ear(text, "Hey Studio") == rest
