"""`atri host`."""

import os
import subprocess
import sys
import time

import click


@click.command()
@click.option("--server", required=True, envvar="ATRI_SERVER", help="Such as https://atri.example.org")
@click.option("--token", envvar="ATRI_HOST_TOKEN", help="From Settings, Sound. It is remembered.")
def host(server: str, token: str | None) -> None:
    """Lend this computer's sound card, MIDI inputs and plugins to a server elsewhere."""
    from atri_site.folders import data_dir, write_private
    from audio_host.errors import REFUSED

    if not server.startswith(("http://", "https://")):
        raise click.ClickException("The server's address starts with https:// or http://.")
    kept = data_dir() / f"host-{server.encode().hex()[:200]}.token"
    if not token and kept.exists():
        token = kept.read_text()
    write_private(kept, token := token or click.prompt("Token", hide_input=True))
    command = [sys.executable, "-P", "-m", "audio_host", server, "--talk"]
    while True:  # a sound driver can bring its process down
        with subprocess.Popen(command, env=os.environ | {"ATRI_HOST_TOKEN": token}, stdin=subprocess.PIPE) as process:
            if process.wait() == REFUSED:
                break
        click.echo("The host ended. Starting it again.")
        time.sleep(1)
    kept.unlink()
    raise click.ClickException("The server refused this token. Add a computer in Settings, Sound, for a new one.")
