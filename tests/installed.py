"""What .ci/wheel runs beside an installed wheel, with none of the checkout and none of the tools of development."""

import re
import sys
from io import BytesIO
from pathlib import Path

import msgpack
import numpy as np
import soundfile

import atri_site
from tests.servers import Server, send_json, until


def receive(link, **wanted):
    while not wanted.items() <= (message := msgpack.unpackb(link.recv(300))).items():
        pass
    return message


assert Path(atri_site.__file__).is_relative_to(sys.prefix)
with Server(Path("data").resolve()).sign_up() as server:
    files = re.findall(r'"(/static/[^"]+)"', server.http.get("/").text)
    assert files
    for path in (*files, "/sw.js", "/api/docs"):
        server.http.get(path).raise_for_status()
    id = server.post("/api/projects", title="From a wheel")["id"]
    server.edit(id, {"op": "add_track"}, {"op": "write_score", "track_id": 1, "score": "1: C4 E4 G4 C5"})
    with server.socket(f"/ws/projects/{id}/audio") as link:
        receive(link, type="host", state="ready")
        send_json(link, type="start", epoch=1, tick=0, playing=True, credit=6144)
        played = np.frombuffer(receive(link, type="audio")["audio"], np.float32)
    job = f"/api/jobs/{server.post(f'/api/projects/{id}/exports', ending='wav')['id']}"
    until(lambda: server.get(job)["state"] != "running", 300)
    exported, rate = soundfile.read(BytesIO(server.http.get(f"{job}/file").raise_for_status().content))
assert min(played.max(), exported.max()) > 0.01
assert "Traceback" not in server.output, server.output
print(f"The wheel made a song, played it, and exported {len(exported) / rate:.1f} s of it.")
