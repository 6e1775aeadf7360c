from pydantic import ConfigDict

from apps.music import timeline
from apps.music.edits.base import Edit
from apps.music.edits.tracks import AddTrack
from apps.music.rows import DTYPES, shifted
from apps.music.song import Song
from apps.music.time import Tick


class AddTracksOf(Edit):
    """Another song's instrument tracks join this one. An empty song also takes its tempo, meter and any markers it lacks."""

    model_config = ConfigDict(arbitrary_types_allowed=True)
    op: str = "import"
    other: Song
    start: Tick = 0

    def apply(self, song: Song) -> None:
        if not song.end and not self.start:
            own = {
                lane: marks for lane in ("keys", "sections", "chords", "lyrics") if (marks := getattr(song.head, lane))
            }
            song.put(self.other.head.changed(title=song.head.title, brief=song.head.brief, **own))
        for track in self.other.tracks:
            content = [shifted(timeline.read(self.other, track.id, kind), self.start) for kind in DTYPES]
            if any(map(len, content)):
                for rows in content:
                    rows["id"] = 0
                timeline.fill(song, AddTrack(name=track.name, instrument=track.instrument).add(song).id, *content)
