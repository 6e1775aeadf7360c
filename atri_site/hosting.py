"""`atri host`."""

import click


@click.command()
@click.option("--server", required=True, envvar="ATRI_SERVER", help="Such as https://atri.example.org")
@click.option("--token", envvar="ATRI_HOST_TOKEN", help="From Settings, Sound. It is remembered.")
def host(server: str, token: str | None) -> None:
    """Lend this computer's sound card, MIDI inputs and plugins to a server elsewhere."""
    from atri_site.folders import data_dir, write_private
    from atri_site.supervisor import HostSupervisor

    if not server.startswith(("http://", "https://")):
        raise click.ClickException("The server's address starts with https:// or http://.")
    kept = data_dir() / f"host-{server.encode().hex()[:200]}.token"
    if not token and kept.exists():
        token = kept.read_text()
    write_private(kept, token := token or click.prompt("Token", hide_input=True))
    try:
        HostSupervisor(server, token, "--talk").run()
    except KeyboardInterrupt:
        return click.echo("The host has stopped.")
    kept.unlink()
    raise click.ClickException("For a new token, add a computer in Settings, Sound.")
