"""Which plugins may load, and the ones that an engine's sheet has loaded."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from audio_host.errors import SoundError
from audio_host.sheet import Plugin, Sheet

if TYPE_CHECKING:
    from audio_host.plugins.running import Running
    from audio_host.plugins.scanning import Facts

Place = tuple[int, int]  # a strip, and an insert or 0 for its instrument


class Trouble(NamedTuple):
    state: Literal["missing", "untrusted", "failed", "silent"]
    detail: str


@dataclass
class Allowed:
    """Plugins that the host's owner has scanned, and hashes of the states that the owner trusts."""

    plugins: Sequence[Facts] = ()
    states: set[str] = field(default_factory=set)

    def find(self, plugin: Plugin) -> Facts | Trouble:
        own = [each for each in self.plugins if each["format"] == plugin.format]
        same = [each for each in own if plugin.id and each["id"] == plugin.id.replace("-", "").upper()]
        if not (found := same or [each for each in own if each["name"] == plugin.name]):
            return Trouble("missing", f"{plugin.name} is not among this host's plugins.")
        if plugin.state and plugin.state.hash not in self.states:
            return Trouble(
                "untrusted", f"The state of {plugin.name} was not saved on this host, whose owner must allow it."
            )
        return found[0]

    def only(self, sheet: Sheet) -> tuple[Sheet, list[str]]:
        """Without what cannot load, and remarks on that. Each plugin that stays has the version that will play."""
        strips, remarks = dict(sheet.strips), []
        for (id, insert), plugin in plugins_of(sheet).items():
            found, strip = self.find(plugin), strips[id]
            if isinstance(found, Trouble):
                remarks.append(f"{found.detail} {'It was bypassed' if insert else 'Its track is silent'}.")
            kept = None if isinstance(found, Trouble) else plugin.model_copy(update={"version": found["version"]})
            inserts = [e.model_copy(update={"plugin": kept}) if e.id == insert else e for e in strip.inserts]
            inserts = [each for each in inserts if kept or each.id != insert]
            silenced = {} if kept else {"notes": b"", "controls": b""}
            strips[id] = strip.model_copy(update={"inserts": inserts} if insert else {"plugin": kept, **silenced})
        return sheet.model_copy(update={"strips": strips}), list(dict.fromkeys(remarks))


def plugins_of(sheet: Sheet, with_bypassed: bool = False) -> dict[Place, Plugin]:
    strips = sheet.strips.values()
    inserts = {
        (s.id, e.id): e.plugin for s in strips for e in s.inserts if e.plugin and (with_bypassed or not e.bypass)
    }
    return {(strip.id, 0): strip.plugin for strip in strips if strip.plugin} | inserts


@dataclass
class Slot:
    plugin: Plugin
    running: Running | None = None
    refusal: Trouble | None = None

    @property
    def trouble(self) -> Trouble | None:
        if self.running and self.running.failure:
            return Trouble("failed", f"{self.plugin.name}: {self.running.failure}")
        if self.running and self.running.child.is_silent:
            return Trouble("silent", f"{self.plugin.name} gets notes, but makes no sound.")
        return self.refusal

    def check(self) -> None:
        """A render must not go on without its plugin."""
        if self.refusal or (self.running and self.running.link["is_stalled"]):
            raise SoundError(
                self.refusal.detail if self.refusal else f"{self.plugin.name} crashed or stopped answering."
            )
