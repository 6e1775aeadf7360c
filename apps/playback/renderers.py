from apps.accounts.models import User
from apps.music.song import Song
from apps.projects import assets
from audio_host.library import Library
from audio_host.renderer import Renderer


def renderer_for(song: Song, user: User) -> Renderer:
    return Renderer(Library(assets.pieces))
