"""The `atri` command. Each subcommand imports only what it needs, so that it starts quickly."""

import sys
from pathlib import Path
from typing import Any

import click

from apps.core.errors import EXPECTED

Input = click.Path(exists=True, dir_okay=False, path_type=Path)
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


@main.command()
@click.option("--port", default=6185, type=click.IntRange(0, 65535), show_default=True)
@click.option("--lan", is_flag=True, help="Also answer other devices on this network.")
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
def serve(port: int, lan: bool, no_browser: bool) -> None:
    """Start the Studio, the worker and the audio host."""
    from atri_site import runtime

    runtime.serve(port, lan, not no_browser)


@main.command()
@click.argument("source", type=Input)
@click.option("-o", "--output", required=True, type=Output, help="A .wav file.")
@click.option("--stems", is_flag=True, help="Also write each track, as OUTPUT-<number>-<name>.")
@click.option("--soundfont", type=Input, help="An SF2 or SF3 bank in place of the factory one.")
@click.option(
    "--rate", default=48_000, type=click.IntRange(8000, 192_000), show_default=True, help="Sample rate in Hz."
)
@click.option("--threads", type=click.IntRange(1, 256), help="Default: one for each core.")
@click.option("--dry", is_flag=True, help="No effects, and float samples.")
def render(
    source: Path, output: Path, stems: bool, soundfont: Path | None, rate: int, threads: int | None, dry: bool
) -> None:
    """Render a song file to audio."""
    from apps.music.formats import read_path
    from apps.playback.renders import Options, render_to
    from audio_host.library import Library

    song, remarks = read_path(source)
    library = Library(default_bank=soundfont) if soundfont else Library()
    options = Options(rate=rate, dry=dry, stems=stems, threads=threads)
    with click.progressbar(length=100, label="Rendering", file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        remarks += render_to(output, song, library, options, lambda share: bar.update(round(100 * share) - bar.pos))
    _report(remarks)


@main.command()
@click.argument("source", type=Input)
@click.argument("output", type=Output)
def convert(source: Path, output: Path) -> None:
    """Convert a song file. The endings pick the formats."""
    from apps.core.files import replacing
    from apps.music.formats import read_path, write_song

    song, lost_reading = read_path(source)
    data, lost_writing = write_song(output.name, song)
    with replacing(output) as temporary:
        temporary.write_bytes(data)
    _report([*lost_reading, *lost_writing])


@main.command()
def mcp() -> None:
    """Serve the agent's tools to an MCP client over stdio."""
    from atri_site import database

    database.prepare()
    from apps.connectors.mcp_server import serve_stdio
    from atri_site.commands import call_tool

    serve_stdio(call_tool)


@main.command()
@click.option("--print", "prompt", required=True, help="Run one turn and print the reply. - reads the standard input.")
@click.option("--session", type=click.IntRange(1, 2**31 - 1), help="Go on in an earlier chat.")
def chat(prompt: str, session: int | None) -> None:
    """Talk to the agent in the terminal."""
    import asyncio

    from atri_site import database

    database.prepare()
    from apps.connectors.terminal.plain import print_turn
    from atri_site.commands import chat_link, leave

    leave(not asyncio.run(print_turn(chat_link(), sys.stdin.read() if prompt == "-" else prompt, session)))


def _report(lines: list[str]) -> None:
    for line in lines:
        click.echo(line)
