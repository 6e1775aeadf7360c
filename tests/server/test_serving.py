"""Many requests at once: their threads, their memory and their limit."""

import asyncio
import gc
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from types import SimpleNamespace

import pytest

from atri_site import threads
from atri_site.api import Throttle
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


def test_a_flood_counts_against_its_own_user_alone(monkeypatch):
    throttle, flooding, quiet = Throttle("3/m"), SimpleNamespace(auth="flooding"), SimpleNamespace(auth="quiet")
    assert [throttle.allow_request(flooding) for _ in range(4)] == [True, True, True, False]

    def with_another_request_meanwhile():
        if threading.current_thread() is threading.main_thread():
            with ThreadPoolExecutor(1) as pool:
                assert not pool.submit(throttle.allow_request, flooding).result()
        return time.time()

    monkeypatch.setattr(Throttle, "timer", staticmethod(with_another_request_meanwhile))
    assert throttle.allow_request(quiet)
