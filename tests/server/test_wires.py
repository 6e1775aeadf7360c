"""Turns through both real SDKs and all three wires, against the strict scripted server."""

import io
import json
import threading
import time

import pytest
from PIL import Image

from apps.accounts.models import User
from apps.agent import turns
from apps.agent.models import Chat, Model, Preferences, Provider, Spend
from apps.projects import history
from apps.projects.writing import Author
from tests.model_server import KEY, Say
from tests.server.conftest import offer_model
from tests.server.test_writing import do, pitches, score
from tests.server.turns import ADD, WRITE, in_background, last_text, results, say, turn
from tests.servers import until

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_turn_calls_tools_is_stored_and_is_one_undo_step(each_wire, model, chat, project, user):
    Model.objects.update(input_price=2, cached_price=1, output_price=10)
    model.script += [
        Say("On it. 好的", [WRITE, ADD], thinking="Low and slow", same_index=True, tokens=1005),
        Say(calls=[("midi_query", "")], tokens=1005),
        Say("Done.", tokens=1005),
    ]
    assert turn(chat, "A bassline, please").status == "done"
    _, first, second, last = chat.messages.all()
    assert (first.text, first.thinking, last.text) == ("On it. 好的", "Low and slow", "Done.")
    assert [call["is_error"] for call in first.calls + second.calls] == [False] * 3
    assert (chat.tokens, chat.cost) == (3 * 1012, pytest.approx(3 * (2000 + 5 + 70) / 1e6))
    assert pitches(project) == [43, 43]
    sent = json.dumps(model.requests[-1])
    assert all(words in sent for words in ("Low and slow", "8 notes in bars 1-2", "Wrote 2 notes"))
    assert ("cache_control" in sent) == (each_wire.provider.kind == "anthropic")
    assert project.changes.latest("number").provenance["prompt"] == "A bassline, please"
    assert history.undo(project, Author(user)).answer == 'Undid "A bassline, please" by scripted.'
    assert len(pitches(project)) == 8


@pytest.mark.parametrize("other", ["openai", "responses", "anthropic"])
def test_opaque_blocks_go_back_only_to_the_model_that_made_them(each_wire, other, model, chat):
    model.script += [Say(calls=[WRITE, ("odd.name", {})], thinking="Private"), Say("One."), Say("Two.")]
    turn(chat)
    Chat.objects.update(model=offer_model(model, other, "second", "deepseek"), thinking="high")
    assert turn(chat).status == "done", last_text(chat)
    assert "Private" not in json.dumps(model.requests[-1])


@pytest.mark.parametrize(
    ("kind", "name", "preset", "level", "sent"),
    [
        ("anthropic", "claude-opus-5-6", "anthropic", "high", {"output_config": {"effort": "high"}}),
        ("anthropic", "claude-haiku-4-5", "anthropic", "low", {"thinking": {"type": "enabled", "budget_tokens": 2000}}),
        ("responses", "m", "openai", "low", {"reasoning": {"effort": "low", "summary": "auto"}, "store": False}),
        ("openai", "m", "qwen", "off", {"enable_thinking": False}),
        ("openai", "m", "glm", "high", {"thinking": {"type": "enabled"}}),
        ("openai", "m", "gemini", "medium", {"reasoning_effort": "medium"}),
    ],
)
def test_each_provider_is_told_to_think_in_its_own_words(model, chat, kind, name, preset, level, sent):
    Chat.objects.update(model=offer_model(model, kind, name, preset), thinking=level)
    model.script.append(Say("Yes."))
    assert turn(chat).status == "done"
    assert sent.items() <= model.requests[0].items()


def test_broken_arguments_are_an_error_and_spoil_no_later_request(each_wire, model, chat, project):
    broken = ("midi_write", '{"track_id": 1, "score": "1: r')
    model.script += [Say(calls=[broken, ("nothing", {})]), Say(calls=[ADD, broken], is_cut=True), Say("Sorry.")]
    assert turn(chat).status == "done"
    assert [result[:8] for result in results(chat)] == ["Bad argu", "There is", "Added: T", "Not run:"]
    assert len(pitches(project)) == 8


@pytest.mark.parametrize(
    "trouble",
    [
        Say("Half a sentence that", [WRITE], breaks_off=True),
        Say("Half a sentence that goes on and on", [WRITE], fails_midway=True),
        Say("Overloaded", status=529),
    ],
)
def test_a_broken_reply_is_asked_for_again_and_none_of_it_runs(each_wire, model, chat, project, trouble):
    model.script += [trouble, Say("Whole.")]
    assert (turn(chat).status, last_text(chat), chat.messages.count()) == ("done", "Whole.", 2)
    assert len(pitches(project)) == 8


def test_retry_after_is_honoured_and_shown(each_wire, model, chat):
    model.script += [Say("Slow down", status=429, headers={"Retry-After": "0.6"}), Say("Now.")]
    thread = in_background(say(chat))
    assert "Slow down" in until(lambda: chat.messages.last().trouble)
    began = time.monotonic()
    thread.join()
    assert (time.monotonic() - began > 0.4, last_text(chat), chat.messages.last().trouble) == (True, "Now.", "")


@pytest.mark.parametrize(
    ("replies", "notice"),
    [
        ([Say("No such model", status=404)], "No such model"),
        ([Say("insufficient_quota", status=429)], "quota"),
        ([Say("Half", breaks_off=True)] * 6, "broke off"),
    ],
)
def test_a_failed_turn_says_why_and_the_chat_goes_on(each_wire, model, chat, replies, notice):
    model.script += [*replies, Say("Back.")]
    assert (turn(chat).status, notice in last_text(chat)) == ("failed", True)
    assert turn(chat).status == "done"


def test_what_a_provider_refuses_is_left_out_of_the_next_try(model, chat, user):
    offer_model(model, "anthropic")
    Preferences.objects.create(user=user, temperature=0.5)
    stale = Say("Invalid `signature` in `thinking` block", status=400)
    model.script += [Say(calls=[WRITE], thinking="Old"), stale, Say(calls=[ADD]), Say("Done.")]
    assert turn(chat).status == "done"
    assert "signed:Old" not in json.dumps(model.requests[-1])


def test_a_request_is_sent_again_to_a_path_that_has_moved(each_wire, model, chat):
    provider = each_wire.provider
    provider.url = provider.url.replace(f":{model.server_port}", f":{model.server_port}/moved")
    provider.set_key(KEY)
    provider.save()
    model.script += [Say("Here now.")]
    turn(chat)
    assert last_text(chat) == "Here now."


def test_a_turn_is_told_who_changed_the_song_meanwhile(one_wire, model, chat, project, user):
    project.shares.create(user=(other := User.objects.create_user("drummer")), role="editor")
    model.script += [Say("One."), Say("Two.")]
    turn(chat)
    for author, bar in (user, 3), (other, 4), (other, 5):
        do(project, author, score(f"{bar}: C4"))
    turn(chat)
    told = "Since you last read the song, the user did: write_score (tracks 1), the member drummer did: write_score (tracks 1)."
    assert told in model.requests[-1]["messages"][-1]["content"]


def test_a_key_reaches_no_message_and_no_other_address(each_wire, model, chat):
    provider = each_wire.provider
    provider.set_key("sk-wrong-secret")
    provider.save()
    turn(chat)
    assert "Incorrect API key: [key]" in last_text(chat)
    Provider.objects.update(url=provider.url + "/elsewhere")
    turn(chat)
    assert "another address" in last_text(chat)
    assert len(model.requests) == 1


def test_stop_frees_the_worker_within_a_second_and_the_next_turn_is_told(each_wire, model, chat, project):
    model.script += [Say("A long and winding answer", [WRITE], gate=threading.Event()), Say("Next.")]
    thread = in_background(say(chat))
    until(lambda: last_text(chat).startswith("A long and"))
    turns.stop(chat)
    thread.join(1)
    assert (thread.is_alive(), chat.runs.get().status, len(pitches(project))) == (False, "stopped", 8)
    assert Spend.objects.get().tokens > 0
    assert turn(chat).status == "done"
    assert "stopped this turn" in json.dumps(model.requests[-1])


@pytest.fixture
def picture(workspace):
    Image.new("RGB", (4000, 100), "red").save(made := io.BytesIO(), "JPEG")
    (workspace / "chart.JPG").write_bytes(made.getvalue())
    (workspace / "my words.txt").write_bytes("la la 啦啦啦，我们一起唱歌\r\n".encode("utf-16"))


def test_images_and_named_files_reach_the_model(each_wire, model, chat, picture):
    Model.objects.update(sees_images=True)
    model.script.append(Say("Seen."))
    assert turn(chat, 'Set @"my words.txt" for @nobody', ["chart.JPG"]).status == "done"
    sent = json.dumps(model.requests[0], ensure_ascii=False)
    assert ("image/jpeg" in sent, "la la 啦啦啦" in sent) == (True, True)


def test_a_model_that_cannot_see_gets_a_description_made_once(one_wire, model, chat, user, picture):
    Preferences.objects.create(user=user, transcriber=offer_model(model, "anthropic", "eyes", sees_images=True))
    model.script += [Say("A chord chart in F."), Say("One."), Say("Two.")]
    turn(chat, "Play @chart.JPG.")
    turn(chat)
    assert [request["model"] for request in model.requests] == ["eyes", "scripted", "scripted"]
    assert ("chord chart in F" in (sent := json.dumps(model.requests[2])), "base64" in sent) == (True, False)
