"""The `atri` command. Each subcommand imports only what it needs, so that it starts quickly."""

import gc
from pathlib import Path
from typing import Any

import click

from apps.core.errors import EXPECTED
from atri_site import chatting, hosting, operating, scanning, tuning

Input = click.Path(exists=True, dir_okay=False, path_type=Path)
Source = click.Path(exists=True, path_type=Path)  # a folder is the original ATRI's
Output = click.Path(dir_okay=False, path_type=Path)


class Commands(click.Group):
    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("--help", "--version")):
            arguments = ["serve", *arguments]
        return super().parse_args(context, arguments)

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except (*EXPECTED, OSError) as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=Commands)
@click.version_option(package_name="atri")
def main() -> None:
    """A music workstation where you and an AI agent edit the same song. With no command, it serves."""
    gc.set_threshold(20_000)  # the usual 700 costs a quarter of the start, and pauses a busy server


@main.command()
@click.option("--port", default=6185, type=click.IntRange(0, 65534), show_default=True)
@click.option("--lan", is_flag=True, help="Also serve HTTPS to other devices on this network, on the next port.")
@click.option("--cert", type=Input, help="With --lan: your own certificate chain, in PEM.")
@click.option("--key", type=Input, help="Its private key, if that is in another file.")
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
@click.option(
    "--bind", default="127.0.0.1", type=click.Choice(["127.0.0.1", "0.0.0.0"]), help="Where plain HTTP listens."
)
@click.option("--web-only", is_flag=True, help="Leave the work to `atri worker` and `atri host`.")
def serve(
    port: int, lan: bool, cert: Path | None, key: Path | None, no_browser: bool, bind: str, web_only: bool
) -> None:
    """Start the Studio, the worker and the audio host."""
    tuning.keep_heap_small()
    from atri_site import runtime

    if (cert and not lan) or (key and not cert):
        raise click.UsageError("--key goes with --cert, and --cert with --lan.")
    identity = None
    if lan:
        from atri_site import certificates

        identity = certificates.given(cert, key or cert) if cert else certificates.local(certificates.machine_names())
    runtime.serve(port, bind, identity, not no_browser, web_only)


with_files = click.option(
    "--with-files", is_flag=True, help="Let the original ATRI's JSON use the sound files beside it."
)


@main.command()
@click.argument("source", type=Source)
@click.option("-o", "--output", required=True, type=Output, help="A .wav, .flac, .mp3 or .ogg file.")
@click.option("--stems", is_flag=True, help="Also write each track, as OUTPUT-<number>-<name>.")
@click.option("--soundfont", type=Input, help="An SF2 or SF3 bank in place of the factory one.")
@click.option(
    "--rate", default=48_000, type=click.IntRange(8000, 192_000), show_default=True, help="Sample rate in Hz."
)
@click.option("--bits", default=24, type=click.Choice([16, 24, 32]), show_default=True, help="32 is float.")
@click.option("--lufs", type=click.FloatRange(-40, -5), help="A loudness to reach, with peaks held at -1 dBTP.")
@click.option("--bars", nargs=2, type=click.IntRange(1, 9999), help="The first and the last bar.")
@click.option("--artist", default="")
@click.option("--album", default="")
@click.option("--threads", type=click.IntRange(1, 256), help="Default: one for each core.")
@click.option("--with-plugins", is_flag=True, help="Load the scanned plugins, with the states that the file holds.")
@click.option("--dry", is_flag=True, help="No effects, and float samples.")
@with_files
def render(source: Path, output: Path, **options: Any) -> None:
    """Render a song file to audio."""
    from atri_site.files import convert

    convert(source, output, **options)


@main.command()
@click.argument("source", type=Source)
@click.argument("output", type=Output)
@with_files
def convert(source: Path, output: Path, with_files: bool) -> None:
    """Convert a song file. The endings pick the formats: .mid, .dawproject, .atri, or .zip for the hand-off package."""
    from atri_site import files

    files.convert(source, output, with_files)


@main.command()
def mcp() -> None:
    """Serve the agent's tools to an MCP client over stdio."""
    from atri_site import database

    database.prepare()
    from apps.connectors.mcp_server import serve_stdio
    from atri_site.commands import call_tool

    serve_stdio(call_tool)


for command in (chatting.chat, scanning.scan, hosting.host, *operating.COMMANDS):
    main.add_command(command)
