from typing import Annotated, Any, Literal

from pydantic import Field

from apps.accounts import quotas
from apps.core import live
from apps.core.errors import MissingError, RefusedError
from apps.core.registry import GROUPS, tool
from apps.core.text import Line
from apps.core.tooling import Access, Call, Json
from apps.library import browsing, mixes, studio
from apps.library.models import PRESENT, Song
from apps.playback.reports import REFERENCE
from apps.projects.tools.session import Place, commit, current, read

GROUPS["library"] = "the user's music: search, play, use as reference or clip"
ANSWER_SECONDS, MOST_LISTED = 8, 10
NO_PLAYER = "No player is open. The user has to open ATRI in a browser."
Query = Annotated[Line, Field(description='Words of a title, artist or album, or "#12" for a song that search listed')]


def _found(query: str) -> list[int]:
    songs, number = Song.objects.filter(PRESENT), query.strip().removeprefix("#")
    if not query.strip():
        raise RefusedError("That needs a query.")
    if query.strip()[0] == "#" and number.isdecimal() and len(number) < 16 and songs.filter(id=number).exists():
        return [int(number)]
    if ids := browsing.matches(songs, query):
        return ids
    raise MissingError(f'No song matches "{query}".' if songs.exists() else "The music library is empty.")


def _clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def _line(song: Song) -> str:
    sound = f"{song.format} {song.rate / 1000:g} kHz" + f" {song.depth} bit" * bool(song.depth)
    return ", ".join(filter(None, [f"#{song.id} {song.label}", song.album_title, _clock(song.seconds), sound]))


def _reads_or_plays(call: Call, given: Json) -> Access:
    return Access() if given["action"] in ("search", "status") else Access("playback")


@tool("playback", group="library", access=_reads_or_plays)
def music_player(
    call: Call,
    action: Literal["search", "play", "queue", "pause", "resume", "next", "prev", "stop", "volume", "status"],
    query: Query = "",
    volume: Annotated[float, Field(description="0 to 100")] | None = None,
) -> str:
    """The music library and its player in the user's browser, not the Studio. play takes the best match, or resumes
    without a query. queue adds the best match at the end."""
    if action == "search":
        songs = Song.objects.in_bulk((ids := _found(query))[:MOST_LISTED])
        more = [f"And {len(ids) - MOST_LISTED:,} or more besides."] * (len(ids) > MOST_LISTED)
        return "\n".join([*(_line(songs[id]) for id in ids[:MOST_LISTED]), *more])
    command: Json = {"action": action}
    if action == "queue" or (action == "play" and query.strip()):
        command = {"action": "queue" if action == "queue" else "playNow", "value": _found(query)[:1]}
    elif action == "play":
        command = {"action": "resume"}
    elif action == "volume":
        if volume is None:
            raise RefusedError("That needs a volume from 0 to 100.")
        command["value"] = min(100, max(0, volume)) / 100
    if not (pages := _ask(call, "", {}, 1)):
        if action == "status":
            return NO_PLAYER
        raise RefusedError(NO_PLAYER)
    device = max(pages, key=lambda id: (pages[id]["player"]["isPlaying"], pages[id]["usedAt"]))
    if not (state := _ask(call, device, {"of": "player", **command}, ANSWER_SECONDS)):
        raise RefusedError(f"The player on {pages[device]['name']} did not answer. Ask for its status.")
    words = _in_words(state)
    if action in ("play", "resume") and not state["player"]["isPlaying"]:
        raise RefusedError(words)
    return words


def _ask(call: Call, device: str, command: Json, seconds: float) -> Any:
    answer = live.ask(call.user, {"type": "question", "device": device, "command": command}, seconds)
    return answer and answer["body"]


def _in_words(state: Json) -> str:
    player = state["player"]
    song = player["song"] and Song.objects.filter(id=player["song"]).first()
    modes = [f"volume {round(100 * player['volume'])}", *["shuffle"] * player["shuffle"], f"repeat {player['repeat']}"]
    now = (
        f"at {_clock(player['position'])} of {_line(song)}. Song {player['index'] + 1} of {player['count']}"
        if song
        else ""
    )
    doing = f"{'Playing' if player['isPlaying'] else 'Paused'} {now}" if song else "The queue is empty"
    return f"{doing}. On {state['name']}: {', '.join(modes)}. {player['problem']}".strip()


@tool("projects", group="library")
def use_song(call: Call, query: Query, role: Literal["reference", "clip"], start: Place = "1") -> str:
    """Use a library song in the project: as the reference that listen compares the mix with, or as a clip on a new track."""
    song, project = browsing.present(_found(query)[0]), current(call, to_edit=True)
    if role == "clip":
        return commit(call, [studio.as_clip(song, project, read(call).meter.parse(start))])
    return f"The reference is {song.label}, at {studio.set_reference(song, project, call.user).levels.lufs} LUFS. Now listen."


REFERENCE.append(studio.reference_of)
quotas.MEASURES.append(mixes.stored_bytes)
