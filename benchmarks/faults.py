"""kill -9, restarts and a full disk, while three people and an agent edit a song that a browser has open."""

import os
import random
import signal
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from benchmarks.common import heading
from tests.browser.chromium import RECORDER, Studio, chromium, new_page
from tests.cluster import Cluster
from tests.faults import OnSmallDisk, Rehearsal, agent_on
from tests.model_server import ModelServer
from tests.servers import Server, until

Fault = tuple[str, Callable[[], object]]
chance = random.Random(11)


def restart(part: Any) -> None:
    part.kill()
    time.sleep(chance.uniform(0, 0.5))
    part.start()


def kill_host(server: Server) -> None:
    os.kill(until(server.host_ids)[0], signal.SIGKILL)


def endure(title: str, servers: list[Server], faults: Callable[[Rehearsal], list[Fault]]) -> None:
    began = time.monotonic()
    with chromium() as browser:
        with Rehearsal(servers) as rehearsal:
            (page := new_page(browser, servers[0])).add_init_script(RECORDER)
            Studio(page, servers[0], rehearsal.id)
            rehearsal.goes_on()
            for number, (_, fault) in enumerate(done := faults(rehearsal)):
                time.sleep(chance.uniform(0, 1))
                fault()
                rehearsal.goes_on(with_agent=number % 3 == 2)  # so that some runs are struck again and again
            rehearsal.goes_on()
        outcome = rehearsal.reckon()
        rehearsal.check_page(page)
    counts = ", ".join(f"{count} x {name}" for name, count in sorted(Counter(name for name, _ in done).items()))
    print(f"  {title} ({counts}; {time.monotonic() - began:.0f} s): {outcome}; the page caught up", flush=True)


def fill(server: OnSmallDisk, rehearsal: Rehearsal) -> None:
    before = rehearsal.postponed
    until(lambda: server.fill() or rehearsal.postponed > before + 20, 120)
    server.ballast.unlink()


@click.command()
@click.option("--kills", default=100, show_default=True, help="A third in the small size, the rest in the large.")
def main(kills: int) -> None:
    heading("Faults")
    with tempfile.TemporaryDirectory() as name, ModelServer() as model:
        folder, variables = Path(name), agent_on(model)
        with Cluster(folder, **variables) as cluster:
            cluster.sign_up()
            parts = [("server", each) for each in cluster.servers] + [("worker", cluster.workers[0])] * 2
            parts += [("host", each) for each in cluster.hosts]
            struck = (
                chance.choices(parts, k=kills - kills // 3)
                + [("Redis", cluster.redis), ("PostgreSQL", cluster.postgres)] * 2
            )
            chance.shuffle(struck)
            endure("large size", cluster.servers, lambda _: [(kind, partial(restart, part)) for kind, part in struck])
        with Server(folder / "small", **variables).sign_up() as server:
            both: list[Fault] = [("server", partial(restart, server)), ("host", partial(kill_host, server))]
            endure("small size", [server], lambda _: chance.choices(both, k=kills // 3))
        with OnSmallDisk(folder / "full", **variables).sign_up() as small:
            endure("small size", [small], lambda rehearsal: [("full disk", partial(fill, small, rehearsal))] * 2)


if __name__ == "__main__":
    main()
