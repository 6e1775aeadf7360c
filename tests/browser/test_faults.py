"""A few faults of each kind. benchmarks/faults.py does many."""

import os
import signal
import time

from tests.browser.chromium import Studio
from tests.cluster import Cluster, needs_services
from tests.faults import OnSmallDisk, Rehearsal, agent_on
from tests.servers import until


def test_nothing_is_lost_when_the_disk_fills_and_the_host_is_killed(open_page, tmp_path, model):
    with OnSmallDisk(tmp_path / "data", **agent_on(model)).sign_up() as server:
        with Rehearsal([server]) as rehearsal:
            page = Studio(open_page(server), server, rehearsal.id).page
            rehearsal.goes_on()
            until(lambda: server.fill() or rehearsal.postponed > 5, 90)
            server.ballast.unlink()
            os.kill(server.host_ids()[0], signal.SIGKILL)
            rehearsal.goes_on()
        rehearsal.reckon()
        rehearsal.check_page(page)


@needs_services
def test_nothing_is_lost_when_each_part_of_the_large_size_dies(open_page, tmp_path, model):
    with Cluster(tmp_path, **agent_on(model)) as cluster:
        cluster.sign_up()
        until(lambda: os.getpriority(os.PRIO_PROCESS, cluster.workers[0].process.pid) > os.nice(0))
        with Rehearsal(cluster.servers) as rehearsal:
            cluster.hosts[0].kill()  # so the page is on one server, and its host on the other
            studio = Studio(open_page(cluster.servers[0]), cluster.servers[0], rehearsal.id)
            for part in (cluster.redis, cluster.postgres, cluster.workers[0], *cluster.servers):
                rehearsal.goes_on()
                part.kill()
                time.sleep(0.5)
                part.start()
            rehearsal.goes_on()
        rehearsal.reckon()
        rehearsal.check_page(studio.page)
