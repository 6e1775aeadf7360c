"""Turns through both real SDKs, against the scripted model's server."""

import json
import threading
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from apps.agent import leases, loop, tasks, turns
from apps.agent.models import Chat, Provider, Run
from apps.projects import history
from apps.projects.writing import Author
from tests.model_server import KEY, Say
from tests.server.test_writing import pitches
from tests.servers import until

pytestmark = pytest.mark.django_db(transaction=True)
WRITE = ("midi_write", {"track_id": 1, "score": "1-2: G2/1"})
ADD = ("track", {"action": "add", "instrument": "drums"})


@pytest.fixture(params=["openai", "anthropic"])
def provider(request, model):
    provider = Provider(name="Local", kind=request.param, base_url=model.url(request.param), model="scripted")
    provider.set_key(KEY)
    provider.save()
    return provider


@pytest.fixture
def chat(project, user):
    return Chat.objects.create(owner=user)


def say(chat, text="Go"):
    turns.say(chat, text, f"{text} {chat.messages.count()}", {})
    return chat.runs.latest("id")


def turn(chat, text="Go"):
    loop.advance((run := say(chat, text)).id)
    run.refresh_from_db()
    return run


def in_background(run):
    def advance():
        loop.advance(run.id)
        connection.close()

    thread = threading.Thread(target=advance)
    thread.start()
    return thread


def last_text(chat):
    return chat.messages.last().text


def test_a_turn_calls_tools_is_stored_and_is_one_undo_step(provider, model, chat, project, user):
    model.script += [
        Say("On it. 好的", [WRITE, ADD], thinking="Low and slow", same_index=True),
        Say(calls=[("midi_query", "")]),
        Say("Done."),
    ]
    assert turn(chat, "A bassline, please").status == "done"
    _, first, second, last = chat.messages.all()
    assert (first.text, first.thinking, last.text, last.usage["output"]) == ("On it. 好的", "Low and slow", "Done.", 7)
    assert [call["is_error"] for call in first.calls + second.calls] == [False] * 3
    assert pitches(project) == [43, 43]
    sent = json.dumps(model.requests[-1]["messages"])
    assert all(words in sent for words in ("Low and slow", "8 notes in bars 1-2", "Wrote 2 notes"))
    assert project.changes.latest("number").provenance["prompt"] == "A bassline, please"
    assert history.undo(project, Author(user)).answer == 'Undid "A bassline, please" by scripted.'
    assert len(pitches(project)) == 8


def test_opaque_blocks_go_back_only_to_the_model_that_made_them(provider, model, chat):
    model.script += [Say(calls=[WRITE], thinking="Private"), Say("One."), Say("Two.")]
    turn(chat)
    other = {"openai": "anthropic", "anthropic": "openai"}[provider.kind]
    provider.kind, provider.base_url = other, model.url(other)
    provider.set_key(KEY)
    provider.save()
    assert turn(chat).status == "done"
    assert "Private" not in json.dumps(model.requests[-1])


def test_broken_arguments_are_an_error_and_spoil_no_later_request(provider, model, chat, project):
    model.script += [Say(calls=[("midi_write", '{"track_id": 1, "score": "1: r'), ("nothing", {})]), Say("Sorry.")]
    assert turn(chat).status == "done"
    assert [call["is_error"] for call in chat.messages.all()[1].calls] == [True, True]
    assert len(pitches(project)) == 8


@pytest.mark.parametrize(
    ("reply", "notice"),
    [(Say("No such model", status=404), "No such model"), (Say("Half a", [WRITE], breaks_off=True), "broke off")],
)
def test_a_failed_turn_says_why_and_the_chat_goes_on(provider, model, chat, project, reply, notice):
    model.script += [reply, Say("Back.")]
    assert turn(chat).status == "failed"
    assert notice in last_text(chat)
    assert (turn(chat).status, len(pitches(project))) == ("done", 8)


def test_a_key_reaches_no_message_and_no_other_address(provider, model, chat):
    provider.set_key("sk-wrong-secret")
    provider.save()
    turn(chat)
    assert "Incorrect API key: [key]" in last_text(chat)
    Provider.objects.update(base_url=provider.base_url + "/elsewhere")
    turn(chat)
    assert "another address" in last_text(chat)
    assert len(model.requests) == 1


def test_words_are_stored_as_they_come_and_stop_ends_the_turn_at_once(provider, model, chat, project):
    gate = threading.Event()
    model.script += [Say("A long and winding answer", [WRITE], gate=gate), Say("Next.")]
    thread = in_background(say(chat))
    until(lambda: last_text(chat).startswith("A long and"))
    turns.stop(chat)
    gate.set()
    thread.join()
    assert (chat.runs.get().status, len(pitches(project))) == ("stopped", 8)
    assert turn(chat).status == "done"
    assert "stopped this turn" in json.dumps(model.requests[-1])


def test_a_message_during_a_turn_steers_it_and_a_second_worker_stays_out(provider, model, chat):
    gate = threading.Event()
    model.script += [Say("Writing it in a major key", gate=gate), Say("Minor, then.")]
    thread = in_background(run := say(chat))
    until(lambda: model.requests)
    assert say(chat, "No, minor") == run
    loop.advance(run.id)
    gate.set()
    thread.join()
    assert (last_text(chat), len(model.requests)) == ("Minor, then.", 2)


@pytest.mark.parametrize("fatal", range(1, 12))
def test_a_worker_that_dies_at_any_commit_never_applies_an_edit_twice(model, chat, project, monkeypatch, fatal):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", model.url("openai"))
    append = ("midi_write", {"track_id": 1, "score": "3: A4", "mode": "append"})
    run, emit, emitted = say(chat), loop.events.emit, []

    def script():
        done = chat.messages.filter(role="assistant", complete=True).count()
        model.script[:] = [*[Say(calls=[append, append])] * 2, Say("Done.")][done:]

    def dying(*arguments):
        emit(*arguments)
        emitted.append(arguments)
        if len(emitted) == fatal:
            raise SystemExit

    script()
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(loop.events, "emit", dying)
        loop.advance(run.id)
    script()
    Run.objects.update(held_until=timezone.now() - timedelta(seconds=leases.SECONDS))
    monkeypatch.setattr(tasks.advance_run, "delay", loop.advance)
    tasks.resume_runs()
    assert (chat.runs.get().status, pitches(project).count(69), last_text(chat)) == ("done", 4, "Done.")


def test_with_no_provider_the_chat_says_how_to_add_one(chat, page):
    assert page.get("/api/chats/model").json() == {"name": None}
    turn(chat)
    assert "/admin/agent/provider/" in last_text(chat)
