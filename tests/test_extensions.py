"""The example in docs/extending.md, installed in a real server beside an extension that is broken."""

import json
import os
import re
import socket
from pathlib import Path

from tests.model_server import KEY, Say
from tests.servers import Server, until

ROOT = Path(__file__).parents[1]
BROKEN = "from apps.core.registry import PROMPT_SECTIONS\nPROMPT_SECTIONS.append('Half made')\nimport not_installed"


def test_the_documented_extension_works_and_a_broken_one_is_skipped(tmp_path, model):
    (tmp_path / "atri_tuner.py").write_text(
        re.search(r"```python\n(.*?)```", (ROOT / "docs/extending.md").read_text("utf-8"), re.S)[1]
    )
    (tmp_path / "atri_broken.py").write_text(BROKEN)
    (info := tmp_path / "atri_tuner-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: atri-tuner\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[atri.extensions]\ntuner = atri_tuner\nbroken = atri_broken\n")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    variables = {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": model.url("openai"), "TUNER_PORT": str(port)}
    variables["PYTHONPATH"] = os.pathsep.join([str(ROOT), str(tmp_path)])
    model.script += [Say(calls=[("frequency", {"pitch": 57})]), Say("It is 220 Hz.")]

    def ask(line):
        with socket.create_connection(("127.0.0.1", port), 30) as link:
            link.sendall(line + b"\n")
            return link.makefile().read().strip()

    with Server(tmp_path / "data", **variables).sign_up() as server:
        loaded = server.get("/api/mcp/beside")["extensions"]
        assert loaded == {"broken": "ModuleNotFoundError: No module named 'not_installed'", "tuner": ""}
        until(lambda: "Tuner is listening" in server.output)
        assert (ask(b"How high is A3?"), ask(b"/tune 442")) == ("It is 220 Hz.", "A4 is 442 Hz.")
    sent = json.dumps(model.requests[-1])
    assert [each in sent for each in ("220.00 Hz", "Give pitches in Hz", "tuned to 440", "Half made")] == [
        True,
        True,
        True,
        False,
    ]
    assert "The extension broken was skipped" in server.output
