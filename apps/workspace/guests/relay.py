"""Offers the gateway's socket as a port on the sandbox's own loopback, and runs the command."""

import socket
import subprocess
import sys
import threading
from contextlib import suppress


def copy(source: socket.socket, target: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(2**16):
            target.sendall(data)
        target.shutdown(socket.SHUT_WR)


def serve(listener: socket.socket) -> None:
    while True:
        near, far = listener.accept()[0], socket.socket(socket.AF_UNIX)
        far.connect(sys.argv[1])
        for ends in ((near, far), (far, near)):
            threading.Thread(target=copy, args=ends, daemon=True).start()


if __name__ == "__main__":
    threading.Thread(target=serve, args=[socket.create_server(("127.0.0.1", int(sys.argv[2])))], daemon=True).start()
    sys.exit(subprocess.call(sys.argv[3:]))
