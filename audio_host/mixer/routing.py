"""Which strips feed which: their order, and who is heard."""

from collections.abc import Callable, Iterable, Mapping
from graphlib import CycleError, TopologicalSorter

from audio_host.errors import SoundError
from audio_host.sheet import Strip

Strips = Mapping[int, Strip]


def targets(strip: Strip) -> list[int]:
    return [send.to for send in strip.sends] + ([] if strip.output is None else [strip.output])


def sources(strips: Strips) -> dict[int, set[int]]:
    """What each strip needs before it can run: its inputs and its sidechains."""
    needs = {id: {i.sidechain for i in strip.inserts if i.sidechain is not None} for id, strip in strips.items()}
    for strip in strips.values():
        for target in targets(strip):
            needs.setdefault(target, set()).add(strip.id)
    if missing := set(needs).union(*needs.values()).difference(strips):
        raise SoundError(f"The mixer routes through strip {min(missing)}, which does not exist.")
    return needs


def in_order(strips: Strips) -> list[Strip]:
    try:
        return [strips[id] for id in TopologicalSorter(sources(strips)).static_order()]
    except CycleError as error:
        raise SoundError(f"The routing goes round in a circle: {' to '.join(map(str, error.args[1]))}.") from None


def reach(start: Iterable[int], neighbours: Callable[[int], Iterable[int]]) -> set[int]:
    found, fresh = set[int](), set(start)
    while fresh:
        found |= fresh
        fresh = {other for id in fresh for other in neighbours(id)} - found
    return found


def audible(strips: Strips) -> set[int]:
    """A solo keeps what the strip feeds and what feeds it. What goes straight to the loudspeakers is always heard."""
    heard = set(strips)
    if solos := [strip.id for strip in strips.values() if strip.solo]:
        feeds = {id: targets(strip) for id, strip in strips.items()}
        upstream = reach(solos, lambda id: (other for other in feeds if id in feeds[other]))
        heard = reach(upstream, feeds.__getitem__) | {id for id, strip in strips.items() if strip.output is None}
    return {id for id in heard if not strips[id].mute}
