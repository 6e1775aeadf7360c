"""Many requests at once: their threads, their memory and their limit."""

import asyncio
import gc
import sys
import threading
import time
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from io import BytesIO
from types import SimpleNamespace

import pytest
from django.db import connection
from django.db.transaction import atomic
from django.db.utils import ConnectionHandler

from apps.accounts.models import User
from apps.core import attended, prepared, threads
from apps.core.throttle import Throttle
from apps.projects.models import Project
from atri_site.handler import Handler


def run(work):
    with ThreadPoolExecutor(1) as pool:  # Playwright may hold this thread's loop
        return pool.submit(asyncio.run, work(threads.Threads())).result()


def test_after_a_burst_requests_go_back_to_one_thread():
    async def work(pool):
        await asyncio.gather(*(pool.run(time.sleep, 0.02) for _ in range(20)))
        return {await pool.run(threading.get_ident) for _ in range(20)}

    assert len(run(work)) == 1


@pytest.mark.parametrize(("level", "most"), [(0, 8), (1, threads.TURNS)])
def test_requests_take_turns_only_under_pressure(monkeypatch, level, most):
    monkeypatch.setattr(threads, "pressure", lambda: level)
    monkeypatch.setattr(threads, "TURN_SECONDS", 10)

    def request():
        time.sleep(0.05)
        return threading.get_ident()

    async def work(pool):
        return set(await asyncio.gather(*(pool.run(request) for _ in range(8))))

    assert len(run(work)) == most


def test_slow_requests_do_not_keep_their_turns(monkeypatch):
    monkeypatch.setattr(threads, "pressure", lambda: 1)
    together = threading.Barrier(6)

    async def work(pool):
        return sorted(await asyncio.gather(*(pool.run(together.wait, 10) for _ in range(6))))

    assert run(work) == list(range(6))


def gather_crowd(jobs=attended.CROWD):
    attended._recent.clear()
    attended._recent.extend([(time.monotonic(), asyncio.get_running_loop())] * jobs)


@pytest.mark.parametrize(("level", "jobs", "waits"), [(0, 100, False), (1, 10, False), (1, 100, True)])
def test_the_loop_waits_for_a_thread_only_under_pressure_from_a_crowd(monkeypatch, level, jobs, waits):
    monkeypatch.setattr(attended, "pressure", lambda: level)
    monkeypatch.setattr(attended, "STILL_SECONDS", 10)

    async def work(pool):
        gather_crowd(jobs)
        with attended.Attended() as thread:
            return thread.submit(time.sleep, 0.3).done()

    assert run(work) == waits


def test_the_loop_waits_once_in_a_round_however_many_threads_hang(monkeypatch):
    monkeypatch.setattr(attended, "pressure", lambda: 2)
    waits, free = [], threading.Event()

    class Watched(threading.Event):
        def wait(self, seconds):
            waits.append(seconds)
            super().wait(seconds)

    monkeypatch.setattr(attended, "threading", SimpleNamespace(Event=Watched))

    async def work(pool):
        gather_crowd()
        with attended.Attended() as thread:
            for _ in range(2):
                [thread.submit(free.wait, 10) for _ in range(20)]
                await asyncio.sleep(0)
            free.set()

    run(work)
    assert max(waits[1:20] + waits[21:]) <= 0 < min(waits[0], waits[20])


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("level", "within", "patience", "is_last"),
    [(1, nullcontext, 10, True), (0, nullcontext, 10, False), (1, atomic, 10, False), (1, nullcontext, 0.01, False)],
)
def test_work_that_can_wait_gives_way_to_a_crowded_loop(monkeypatch, level, within, patience, is_last):
    monkeypatch.setattr(attended, "pressure", lambda: level)
    monkeypatch.setattr(attended, "STILL_SECONDS", 10)
    monkeypatch.setattr(attended, "PATIENCE_SECONDS", patience)
    order = []

    def patient():
        with within():
            attended.give_way()
        order.append("patient")
        connection.close()

    async def work(pool):
        gather_crowd()
        with attended.Attended() as thread:
            job = asyncio.wrap_future(thread.submit(patient))
            for _ in range(30):
                time.sleep(0.01)
                await asyncio.sleep(0)
            order.append("loop")
            await job

    run(work)
    assert order == (["loop", "patient"] if is_last else ["patient", "loop"])


@pytest.mark.django_db
@pytest.mark.parametrize("count", [0, 1, 3, 256, 257, 600])
def test_a_list_of_any_length_finds_each_row_once(count):
    ids = [user.id for user in User.objects.bulk_create(User(username=f"u{n}") for n in range(601))][:count]
    query = prepared.prepared(lambda name, *ids: User.objects.filter(username__gt=name, id__in=ids).values_list("id"))
    assert sorted(prepared.among(query, "u", any_of=ids)) == [(id,) for id in ids]


@pytest.mark.django_db
def test_a_prepared_query_gives_the_rows_that_django_does(project):
    query = prepared.prepared(lambda id: Project.objects.filter(id=id).exclude(title__contains="100%"))
    (found,), usual = query(project.id), Project.objects.get(id=project.id)
    assert vars(found) | {"_state": vars(found._state)} == vars(usual) | {"_state": {"db": "default", "adding": False}}
    assert found.owner == usual.owner
    assert query(2**63) == query(-(10**30)) == []


@pytest.mark.django_db
def test_prepared_queries_leave_nothing_behind():
    query = prepared.prepared(lambda id: User.objects.filter(id=id))
    query(0)
    gc.collect()
    before = sys.getallocatedblocks()
    for id in range(5000):
        query(id)
    gc.collect()
    assert sys.getallocatedblocks() - before < 1000


@pytest.mark.django_db
def test_a_connection_keeps_no_value_of_an_ordinary_query():
    prepared.prepared(lambda id: User.objects.filter(id=id))(0)
    User.objects.filter(first_name="").exists()
    tracemalloc.start()
    for number in range(20):
        User.objects.filter(first_name=f"{number:100000}").exists()
    gc.collect()
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert kept < 500_000


def test_an_sqlite_connection_is_used_again_unless_it_was_closed_in_a_transaction(tmp_path, django_db_blocker):
    settings = {"ENGINE": "atri_site.sqlite", "NAME": tmp_path / "own.sqlite3", "OPTIONS": {"timeout": 1}}
    own = ConnectionHandler({"default": settings})["default"]

    def reopened():
        own.ensure_connection()
        return own.connection

    with django_db_blocker.unblock():
        first = reopened()
        first.execute("CREATE TABLE notes (pitch)")
        own.close()
        assert reopened() is first
        first.executescript("BEGIN; INSERT INTO notes VALUES (60)")
        own.close()
        assert reopened() is not first
        assert own.connection.execute("SELECT * FROM notes").fetchall() == []
        own.close()


def test_a_message_for_a_socket_that_is_closing_is_dropped():
    from atri_site.daphne import PatientServer  # isort: skip  (it installs a reactor)
    from daphne.ws_protocol import WebSocketProtocol

    server, socket = PatientServer(None, ["tcp:0"]), WebSocketProtocol()
    server.connections, socket.state, socket.client_addr = {socket: {}}, socket.STATE_CLOSING, None
    socket.transport = SimpleNamespace(write=(written := []).append)
    run(lambda pool: server.handle_reply(socket, {"type": "websocket.send", "bytes": b"late"}))
    assert written == []


@pytest.mark.django_db(transaction=True)
def test_a_body_is_freed_with_its_answer():
    scope = {"type": "http", "method": "GET", "path": "/health", "headers": [(b"host", b"127.0.0.1")]}
    kept = weakref.ref(body := BytesIO(b"{}"))
    gc.disable()
    try:
        assert Handler()._respond(scope, body).status_code == 200
        del body
        assert kept() is None
    finally:
        gc.enable()


def test_a_flood_counts_against_its_own_user_alone_and_for_its_period(monkeypatch):
    throttle, flooding, quiet = Throttle(3, 10), SimpleNamespace(auth="flooding"), SimpleNamespace(auth="quiet")
    monkeypatch.setattr("apps.core.throttle.time", clock := SimpleNamespace(monotonic=lambda: 104))
    assert [throttle.allow_request(flooding) for _ in range(4)] == [True, True, True, False]
    assert throttle.allow_request(quiet)
    assert throttle.wait() == 6
    clock.monotonic = lambda: 110
    assert throttle.allow_request(flooding)
