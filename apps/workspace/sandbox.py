"""How a command is started: in bubblewrap on Linux, in sandbox-exec on macOS, and bare where there is neither."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from django.conf import settings

from apps.workspace.paths import INSIDE

GUESTS = Path(__file__).parent / "guests"  # programs that run inside
SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"]
SYSTEM += [
    f"/etc/{name}" for name in ("alternatives", "ld.so.cache", "localtime", "ssl/certs", "pki/ca-trust", "fonts")
]
ON_MACS = ["/System/Library", "/System/Cryptexes", "/System/Volumes/Preboot", "/Library/Developer", "/private/etc/ssl"]
ON_MACS += [
    "/opt/homebrew/bin",
    "/opt/homebrew/Cellar",
    "/opt/homebrew/opt",
    "/opt/homebrew/lib",
    "/private/var/select",
]
# No core dumps, 1 GB for a file, 4 GB of memory for a process, and 512 processes where those are counted by sandbox.
LIMITS = "ulimit -c 0 -f 1048576 -d 4194304 -u 512 2>/dev/null"
GIT = {f"GIT_{who}_{what}": "ATRI" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
PROXY_PORT = 3128


class Launch(NamedTuple):
    command: list[str]
    folder: Path | None
    environment: dict[str, str]


@cache
def kind() -> Literal["bubblewrap", "sandbox-exec", ""]:
    """Found by trying it, as a container may forbid what is installed."""

    def works(*command: str) -> bool:
        return bool(shutil.which(command[0])) and not subprocess.run(command, capture_output=True).returncode

    if works(*_bubblewrap(None, []), "true"):
        return "bubblewrap"
    return "sandbox-exec" if works("sandbox-exec", "-p", _profile(None, [], 0), "/usr/bin/true") else ""


@cache
def _python() -> list[str]:
    """Our own Python and its packages, without the rest of the folders that hold them."""
    homes = {sys.prefix, sys.base_prefix, str(Path(sys.executable).resolve().parents[1])}
    if Path(sys.executable).is_symlink() and (target := Path(sys.executable).readlink()).is_absolute():
        homes.add(str(target.parents[1]))
    parts = (Path(home, part) for home in sorted(homes) for part in ("bin", "lib", "lib64", "pyvenv.cfg"))
    return [str(part) for part in parts if part.exists() and not _is_under(part, SYSTEM)]


def _is_under(path: Path, folders: Sequence[str]) -> bool:
    return any(map(path.is_relative_to, folders))


def _secret() -> list[Path]:
    return [Path(settings.DATA_DIR).resolve(), Path(settings.WORKSPACE_ROOT).resolve(), Path("/usr/src")]


def _bubblewrap(root: Path | None, also: Sequence[str]) -> list[str]:
    words = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--die-with-parent", "--new-session"]
    words += ["--cap-drop", "ALL", "--hostname", "atri", "--proc", "/proc", "--dev", "/dev"]
    for folder in ("/tmp", "/dev/shm"):
        words += ["--size", str(2**29), "--tmpfs", folder]
    shown = [*SYSTEM, *_python()]
    for path in [*shown, *(each for each in also if not _is_under(Path(each), shown))]:
        words += ["--ro-bind-try", path, path]
    words += ["--ro-bind", str(GUESTS / "hosts"), "/etc/hosts"]
    for secret in _secret():
        if secret.is_dir() and _is_under(secret, shown) and not _is_under(Path(sys.prefix), [str(secret)]):
            words += ["--size", "4096", "--tmpfs", str(secret)]
    words += ["--bind", str(root), INSIDE, "--chdir", INSIDE] if root else ["--chdir", "/tmp"]
    return [*words, "--remount-ro", "/dev", "--remount-ro", "/"]


def _profile(root: Path | None, also: Sequence[str], port: int) -> str:
    def under(paths: Sequence[object]) -> str:
        return " ".join(f"(subpath {json.dumps(os.path.realpath(str(path)), ensure_ascii=False)})" for path in paths)

    return f"""(version 1) (deny default) (allow process-fork process-exec file-read-metadata pseudo-tty)
        (allow signal process-info* (target same-sandbox)) (allow sysctl-read (sysctl-name-prefix "hw." "kern.os"))
        (allow file-read* (literal "/") {under([*SYSTEM, *ON_MACS, *_python(), *also])})
        (deny file-read* {under(_secret())})
        (allow file-read* file-write-data file-ioctl (regex #"^/dev/(null|zero|u?random|ptmx|fd/.*)$"))
        (allow file-read* file-write* file-ioctl (require-all (regex #"^/dev/ttys") (extension "com.apple.sandbox.pty")))
        {f"(allow file-read* file-write* {under([root])})" if root else ""}
        {f'(allow network-outbound (remote ip "localhost:{port}"))' if port else ""}"""


def python(guest: str) -> list[str]:
    return [sys.executable, "-I", "-u", "-X", "utf8", "-c", (GUESTS / f"{guest}.py").read_text("utf-8")]


def launch(command: list[str], root: Path | None, also: Sequence[str] = (), gateway: str | int = 0) -> Launch:
    """`root` is all that it can write, and `also` is more for it to read. `gateway` is a proxy's socket or port."""
    path = [str(Path(sys.executable).parent), "/opt/homebrew/bin", "/usr/local/bin", "/usr/bin", "/bin"]
    environment = {"LANG": "C.UTF-8", "USER": "atri", "TERM": "dumb", "PAGER": "cat", "GIT_TERMINAL_PROMPT": "0", **GIT}
    environment |= {"PATH": os.pathsep.join(path), "HOME": str(root or "/tmp"), "OPENBLAS_NUM_THREADS": "1"}
    if not kind():
        kept = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT", "COMSPEC", "TEMP") if name in os.environ}
        return Launch(command, root, environment | kept)
    if gateway:
        proxy = f"http://127.0.0.1:{gateway if isinstance(gateway, int) else PROXY_PORT}"
        environment |= dict.fromkeys(("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"), proxy)
    if kind() == "sandbox-exec":
        wrapper = ["/usr/bin/sandbox-exec", "-p", _profile(root, also, int(gateway))]
        return Launch([*wrapper, *command], root or Path("/"), environment | {"TMPDIR": environment["HOME"]})
    if gateway:
        command, also = [*python("relay"), str(gateway), str(PROXY_PORT), *command], [*also, str(gateway)]
    limited = ["bash", "--norc", "-c", f'{LIMITS}; exec "$@"', "bash", *command]
    return Launch([*_bubblewrap(root, also), *limited], None, environment | {"HOME": "/tmp"})
