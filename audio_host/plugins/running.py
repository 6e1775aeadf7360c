"""A plugin in a process of its own, as one engine uses it. The process ends when no plan refers to it any more."""

import select
import socket
import struct
import sys
import time
import weakref
from typing import Any

import numpy as np

from audio_host.errors import SoundError
from audio_host.jit import QUANTUM
from audio_host.memory import address, zeros
from audio_host.params import Param
from audio_host.plugins.bridge import BRIDGE, LINK, PACKET_BYTES, RECEIVE, SEND
from audio_host.plugins.packets import AHEAD, ANSWER_BYTES, CUE, MOST_CUES
from audio_host.plugins.process import Child
from audio_host.plugins.scanning import Facts
from audio_host.processor import Processor
from audio_host.sheet import Params

LOAD_SECONDS, HUNG_SECONDS = 60, 3
PATIENCE = {True: 0.1, False: 30}  # seconds that a live engine and a render wait for an answer


def _end(child: Child, link: socket.socket) -> None:
    child.process.kill()
    link.close()


class Running:
    def __init__(self, facts: Facts, state: bytes, rate: int, transport: int, is_live: bool) -> None:
        self.facts, self.failure, self._stalled_at = facts, "", 0.0
        self.socket, theirs = socket.socketpair()
        with theirs:
            self.child = Child([] if sys.platform == "win32" else [theirs.fileno()])
            weakref.finalize(self, _end, self.child, self.socket)
            handle = theirs.share(self.child.process.pid) if hasattr(theirs, "share") else theirs.fileno()
            order = {"path": facts["path"], "name": facts["name"], "state": state, "rate": rate, "is_live": is_live}
            ready = self.child.ask(LOAD_SECONDS, socket=handle, **order)
        self.latency, self.values = ready["latency"] + AHEAD * QUANTUM, ready["values"]
        micro = round(PATIENCE[is_live] * 1e6)
        patience = (
            struct.pack("i", micro // 1000) if sys.platform == "win32" else struct.pack("ll", *divmod(micro, 10**6))
        )
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, patience)
        self._packet, self._cues, self._links = zeros(PACKET_BYTES, np.uint8), zeros(MOST_CUES, CUE), zeros(1, LINK)
        places = (transport, address(self._packet), address(self._cues))
        self._links[0] = (self.socket.fileno(), SEND, RECEIVE, *places, 0, 0, False)
        self.link, self.address = self._links[0], address(self._links)

    def wired(self, given: Params) -> tuple[Processor, Params]:
        """A processor with just the parameters that the song sets, and their values. Others are passed over."""
        places = {param["name"]: index for index, param in enumerate(self.facts["params"])}
        places |= {f"@#{index}": index for index in places.values()}
        values: Params = {"count": float(len(names := sorted(given.keys() & places.keys())))}
        for name in names:
            values |= {f"index {name}": float(places[name]), name: given[name]}
        params = tuple(Param(name, "", 0, 1 if name[0] == "@" else 2**20, 0) for name in values)
        return Processor("plugin", BRIDGE.address, params), values

    def watch(self) -> None:
        """Lets a plugin that was only late play on, and ends one that hangs."""
        if self.child.process.poll() is not None:
            self.failure = self.failure or "It crashed."
        elif self.link["is_stalled"]:
            self._stalled_at = self._stalled_at or time.monotonic()
            if select.select([self.socket], [], [], 0)[0]:
                self.link["owed"] -= len(self.socket.recv(ANSWER_BYTES * (AHEAD + 1)))
            if self.link["owed"] <= 0:
                self.link["is_stalled"], self._stalled_at = False, 0
            elif time.monotonic() - self._stalled_at > HUNG_SECONDS:
                self.failure = "It stopped answering."
                self.child.process.kill()

    def edit(self) -> dict[str, Any]:
        """Shows the plugin's own window until the user closes it. Returns its `state` and `values`."""
        if refusal := (answer := self.child.ask(None)).get("refusal"):
            raise SoundError(f"{self.facts['name']} cannot show its window: {refusal}")
        self.values = answer["values"]
        return answer
