import socket
import zipfile
from urllib.parse import urlsplit

import numpy as np
import psutil
import soundfile
from playwright.sync_api import expect

from audio_host.loudness import Loudness
from tests.servers import until


def exported(page, **choices):
    dialog = page.get_by_role("dialog")
    for label, choice in choices.items():
        dialog.get_by_label(label, exact=True).select_option(label=choice)
    with page.expect_download(timeout=60_000) as download:
        dialog.get_by_role("button", name="Export").click()
    return download.value


def test_a_song_leaves_as_audio_and_as_a_bundle_and_comes_back(studio, tmp_path):
    page = studio.page
    studio.click("Export")
    page.get_by_label("Loudness in LUFS").fill("-16")
    audio, rate = soundfile.read(exported(page, Format="FLAC").path(), dtype="float32")
    meter = Loudness(rate)
    meter.add(np.ascontiguousarray(audio[: len(audio) // 64 * 64].reshape(-1, 64, 2).transpose(0, 2, 1)))
    assert abs(meter.integrated + 16) < 0.3

    bundle = exported(page, Format="ATRI bundle: the whole song")
    assert bundle.suggested_filename == "Sketch.atri"
    bundle.save_as(path := tmp_path / "Sketch.atri")
    assert zipfile.is_zipfile(path)
    page.goto("/projects")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Import").click()
    chooser.value.set_files(path)
    expect(page.get_by_role("group", name="Violin")).to_be_visible()
    assert page.url != f"{studio.server.url}/studio/{studio.id}"


def test_a_download_that_nobody_reads_costs_the_server_no_memory(studio):
    server = studio.server
    server.edit(studio.id, {"op": "write_score", "track_id": 1, "score": "100: C4"})
    options = {"bits": 32, "rate": 96_000}
    job = server.post(f"/api/projects/{studio.id}/exports", ending="wav", options=options)["id"]
    until(lambda: server.get(f"/api/jobs/{job}")["state"] == "done", 60)
    process = psutil.Process(server.process.pid)
    before, received = process.memory_info().rss, 0
    with socket.create_connection(("127.0.0.1", urlsplit(server.url).port)) as reader:
        cookie = f"Cookie: atri_session={server.http.cookies['atri_session']}"
        reader.sendall(f"GET /api/jobs/{job}/file HTTP/1.0\r\nHost: localhost\r\n{cookie}\r\n\r\n".encode())
        studio.page.wait_for_timeout(1500)
        assert process.memory_info().rss - before < 30e6
        while piece := reader.recv(2**20):
            received += len(piece)
    assert received > 150e6
