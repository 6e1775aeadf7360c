"""The real commands that put ATRI on a network and look after it."""

import asyncio
import json
import random
import re
import socket
import ssl
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from ipaddress import ip_network
from pathlib import Path

import httpx2
import msgpack
import pytest
import redis
from channels.layers import InMemoryChannelLayer
from cryptography import x509
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from apps.accounts.models import User
from apps.playback.hosts import SERVER, HostLink
from apps.playback.models import Host
from atri_site import certificates, redis_layer
from audio_host import dialling
from tests.band import command, join
from tests.cluster import COMPOSE, Redis, free_port, needs_services
from tests.model_server import KEY
from tests.servers import Server, environment, send_json


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("lan") / "data", "--lan") as server:
        yield server.sign_up()
    assert "Traceback" not in server.output


def next_of(link, kind):
    while (message := msgpack.unpackb(link.recv(10))).get("type") != kind:
        pass
    return message


def is_refused(link):
    with pytest.raises(ConnectionClosed) as closed:
        while True:
            link.recv(5)
    return closed.value.rcvd.code == 4403


def test_people_see_each_other_and_sockets_close_as_access_is_lost(server):
    friend = join(server, "friend")
    (member,) = (each for each in server.get("/api/account/members") if each["username"] == "friend")
    share = f"/api/projects/1/shares/{member['id']}"
    server.send("PUT", share, json={"role": "viewer"})
    with server.socket("/ws/projects/1") as own, friend.socket("/ws/me") as news:
        with friend.socket("/ws/projects/1") as feed, friend.socket("/ws/projects/1/audio") as audio:
            for link in (own, feed):
                link.recv(10)
                send_json(link, type="here")
            assert [next_of(link, "presence")["name"] for link in (own, feed)] == ["friend", "owner"]
            server.send("DELETE", share)
            assert is_refused(feed) and is_refused(audio)
        while next_of(own, "presence")["name"]:
            pass
        assert news.ping().wait(5)
        server.send("PUT", f"/api/account/members/{member['id']}", json=member | {"is_active": False})
        assert is_refused(news)


def test_a_phone_trusts_the_authority_pairs_once_and_is_revoked(server):
    """The name in the certificate is checked, though the connection stays on loopback."""
    link = server.post("/api/account/pairings")["link"]
    origin, name, port, token = re.fullmatch(r"(https://(.+):(\d+))/remote#pair=(.+)", link).groups()
    trust = ssl.create_default_context(cadata=server.http.get("/authority.crt").content)
    trust.verify_flags |= ssl.VERIFY_X509_STRICT
    headers = {"Host": f"{name}:{port}", "Origin": origin}
    with httpx2.Client(base_url=f"https://127.0.0.1:{port}", verify=trust, headers=headers, trust_env=False) as phone:
        by_name = {"extensions": {"sni_hostname": name}}
        phone.headers["X-CSRFToken"] = phone.get("/remote", **by_name).cookies["atri_csrf"]
        paired = phone.post("/api/account/pair", json={"token": token}, **by_name)
        assert paired.json()["username"] == "owner"
        assert all("Secure" in cookie for cookie in paired.headers.get_list("set-cookie"))
        phone.headers["X-CSRFToken"] = phone.cookies["atri_csrf"]
        assert "used up" in phone.post("/api/account/pair", json={"token": token}, **by_name).text

        def socket_from(page):
            line, cookie = (
                socket.create_connection(("127.0.0.1", int(port))),
                f"atri_session={phone.cookies['atri_session']}",
            )
            return connect(
                f"wss://{name}:{port}/ws/me", sock=line, ssl=trust, origin=page, additional_headers={"Cookie": cookie}
            )

        with pytest.raises(InvalidStatus), socket_from(origin.replace("https", "http")):
            pass
        with socket_from(origin) as news:
            (login,) = (each for each in server.get("/api/account/logins") if each["is_paired"])
            server.send("DELETE", f"/api/account/logins/{login['id']}")
            assert is_refused(news)
        assert phone.get("/api/projects", **by_name).status_code == 401


def test_the_authority_is_bound_to_this_machine_and_kept_while_it_fits(tmp_path, monkeypatch):
    monkeypatch.setenv("ATRI_DATA_DIR", str(tmp_path))
    first = certificates.local(["192.168.1.5", "desk.local", "desk"])
    bounds = first.authority.extensions.get_extension_for_class(x509.NameConstraints)
    assert bounds.critical
    assert {each.value for each in bounds.value.permitted_subtrees} == {"desk.local", "desk", ip_network("192.168.1.5")}
    assert (first.key.read_text().count("BEGIN PRIVATE KEY"), first.key.stat().st_mode & 0o077) == (1, 0)
    assert certificates.local(["192.168.1.5", "172.17.0.1", "desk.local", "desk"]).authority == first.authority
    assert certificates.local(["192.168.7.7", "desk.local", "desk"]).is_new


def test_a_certificate_of_one_s_own_is_served_and_a_wrong_one_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("ATRI_DATA_DIR", str(tmp_path))
    own = certificates.local(["studio.example.org"])
    wrong = command(tmp_path / "data", "--lan", "--cert", own.chain, "--key", __file__)
    assert (wrong.returncode, "need PEM files" in wrong.stderr) == (1, True)
    with Server(tmp_path / "data", "--lan", "--cert", str(own.chain)) as server:
        port = int(re.search(r"open https://studio.example.org:(\d+)", server.output)[1])
        trust = ssl.create_default_context(cafile=own.chain)
        with trust.wrap_socket(socket.create_connection(("127.0.0.1", port)), server_hostname="studio.example.org"):
            assert server.http.get("/authority.crt").status_code == 404


def test_the_terminal_and_a_host_trust_the_authority_that_they_are_given(tmp_path, monkeypatch):
    monkeypatch.setenv("ATRI_DATA_DIR", str(tmp_path))
    own = certificates.local(["localhost"])
    with Server(tmp_path / "data", "--lan", "--cert", str(own.chain)) as server:
        url = re.search(r"open (https://localhost:\d+)", server.output)[1]
        chat = tmp_path, "chat", "--url", url, "--token", "wrong", "--print", "Hi"
        assert "CERTIFICATE_VERIFY_FAILED" in command(*chat).stderr
        monkeypatch.setenv("SSL_CERT_FILE", str(own.chain))
        assert "does not know that token" in command(*chat).stderr
        assert "refused the audio host's token" in command(tmp_path, "host", "--server", url, "--token=wrong").stderr
        with pytest.raises(OSError, match="answered 401"):
            next(dialling.Server(url, "wrong").fetch("0" * 64))


def test_a_large_upload_is_not_held_in_memory_and_one_past_the_limit_is_refused_at_once(server, tmp_path):
    with (big := tmp_path / "big").open("wb") as file:
        file.truncate(200 * 2**20)

    def peak():
        return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]) * 1024

    before = peak()
    with big.open("rb") as file:
        assert server.send("POST", "/api/files", files={"file": file}).json() == "big"
    assert (server.folder / "workspaces/1/big").stat().st_size == big.stat().st_size
    assert peak() - before < 100 * 2**20
    with socket.create_connection(("127.0.0.1", server.port), timeout=10) as line:
        line.sendall(b"POST /api/files HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2000000\r\n\r\n")
        assert line.recv(100).startswith(b"HTTP/1.1 413")


def test_a_server_s_threads_share_one_heap(server):
    """glibc reserves each further one as 64 MB, on a boundary of that size."""
    maps = Path(f"/proc/{server.process.pid}/maps").read_text()
    reserved = [(int(start, 16), int(end, 16)) for start, end in re.findall(r"(\w+)-(\w+) ---p", maps)]
    assert reserved
    assert not [end for start, end in reserved if end % 2**26 == 0 and end - start > 2**24]


def test_a_download_reaches_a_reader_who_stalls_whole_and_holds_nobody_up(server):
    content = random.Random(1).randbytes(30 * 2**20)
    server.send("POST", "/api/files", files={"file": ("noise", content)}).raise_for_status()
    with server.http.stream("GET", "/api/files/content", params={"path": "noise"}) as response:
        time.sleep(0.5)
        assert server.get("/health") == {"status": "ok"}
        assert response.raise_for_status().read() == content


def test_the_doctor_tells_what_works_and_how_to_mend_the_rest(tmp_path, model):
    with Server(tmp_path / "data", ATRI_LEASE_SECONDS="3").sign_up() as server:
        for name, key in (("Good", KEY), ("Bad", "sk-wrong")):
            server.post(
                "/api/settings/providers",
                name=name,
                preset="other",
                kind="openai",
                url=model.url("openai"),
                api_key=key,
            )
        with server.socket("/ws/projects/1/audio") as link:
            while msgpack.unpackb(link.recv(120)).get("state") != "ready":
                pass
        said = command(server.folder, "doctor", ATRI_LEASE_SECONDS="3")
    failures = [line.split()[1:3] for line in said.stdout.splitlines() if line.startswith("FAIL")]
    assert (said.returncode, failures) == (1, [["providers", "Bad"]]), said.stdout
    assert said.stdout.count("A worker takes") == 3
    given = {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": model.url("openai")}
    assert "OpenAI answers" in command(server.folder, "doctor", "providers", **given).stdout
    assert "Start `atri`" in command(server.folder, "doctor", "broker").stdout
    nowhere = f"127.0.0.1:{free_port()}"
    away = command(
        server.folder, "doctor", DATABASE_URL=f"postgres://a:hush@{nowhere}/a", REDIS_URL=f"redis://:hush@{nowhere}"
    )
    assert ("Check DATABASE_URL" in away.stdout, "Check REDIS_URL" in away.stdout, "hush" in away.stdout) == (
        True,
        True,
        False,
    )


def test_behind_https_django_s_own_checks_are_clean(tmp_path):
    check = [sys.executable, "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    done = subprocess.run(
        check, env=environment(tmp_path, ATRI_URL="https://atri.example.org"), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def test_every_service_has_a_health_check_and_no_secret_has_a_default():
    assert all(service["healthcheck"]["test"] for service in COMPOSE.values())
    used = re.findall(r"\$\{\w*(?:KEY|TOKEN|PASSWORD)(..)", json.dumps(COMPOSE))
    assert set(used) == {":?"}


def test_a_listener_takes_the_host_on_its_own_server_until_that_is_much_the_busier():
    async def first_to_answer(own_listeners):
        layer = InMemoryChannelLayer()
        for name, server, count in (("far", "another", 0), ("near", SERVER, own_listeners)):
            link = HostLink()
            link.channel_layer, link.channel_name, link.host = layer, name, Host(id=1, user=User())
            link.status, link.listeners = {"state": "ready"}, set(range(count))
            await link.listener_arrived({"listener": "page", "server": server})
        first, _ = [await layer.receive("page") for _ in range(2)]
        return first["host"]

    with ThreadPoolExecutor(1) as pool:
        assert [pool.submit(asyncio.run, first_to_answer(count)).result() for count in (1, 20)] == ["near", "far"]


@needs_services
def test_a_burst_of_messages_keeps_its_order_and_takes_few_trips_to_redis(tmp_path):
    async def burst(url):
        layer, sender = (redis_layer.Layer(hosts=[url]) for _ in range(2))
        channel = await layer.new_channel()
        await asyncio.gather(*(sender.send(channel, {"data": number}) for number in range(250)))
        link = HostLink()
        link.channel_layer, link.listeners, link._tasks = sender, {channel}, set()
        for number in range(250, 500):  # a host's blocks, for a listener on another server
            await link.receive(bytes_data=msgpack.packb({"listener": channel, "data": number}))
        heard = [(await asyncio.wait_for(layer.receive(channel), 10))["data"] for _ in range(500)]
        for number in range(500, 600):  # within a process, with no trip at all
            await layer.send(channel, {"data": number})
            heard.append((await layer.receive(channel))["data"])
        await asyncio.gather(layer.flush(), sender.flush())
        return heard

    server = Redis(tmp_path)
    try:
        with ThreadPoolExecutor(1) as pool:  # Playwright may hold this thread's loop
            assert pool.submit(asyncio.run, burst(server.url)).result() == list(range(600))
        assert redis.from_url(server.url).info()["total_reads_processed"] < 50
    finally:
        server.kill()
