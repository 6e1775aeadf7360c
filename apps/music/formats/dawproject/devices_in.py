"""DAWproject's devices as instruments and effects."""

from contextlib import suppress
from pathlib import PureWindowsPath
from xml.etree.ElementTree import Element

from apps.music.errors import MusicError
from apps.music.formats.archives import Archive
from apps.music.formats.dawproject import BANDS, COMMON, PLUGINS
from apps.music.formats.dawproject.xml import flag, label, number
from apps.music.instruments import SOUNDS, find_sound
from apps.music.records import Asset, Device, Hosted, Instrument, Plugin, Sampler, Synth, decibels
from apps.music.song import Song

FORMATS = {tag: format for format, tag in PLUGINS.items()}


def own_name(device: Element) -> str | None:
    """Such as "reverb", for a device that ATRI wrote."""
    id = device.get("deviceID", "")
    return id.removeprefix("atri.")[:200] if id.startswith("atri.") else None


def parameters(device: Element) -> dict[str, Element]:
    """By the name that the song gives each."""
    prefix = "" if own_name(device) else "@"
    return {
        prefix + label(each)[:199].removeprefix("@"): each for each in device.findall("Parameters/*") if label(each)
    }


def share(parameter: Element, value: float) -> float:
    """A plugin's value, from 0 to 1."""
    low, high = number(parameter, "min"), number(parameter, "max", 1)
    return min(
        max(value if parameter.get("unit") == "normalized" or low >= high else (value - low) / (high - low), 0), 1
    )


def _values(device: Element) -> dict[str, float]:
    """A foreign plugin's values are in its state."""
    given = {
        name: each for name, each in parameters(device).items() if each.tag == "RealParameter" and each.get("value")
    }
    if own_name(device):
        return {name: number(each, "value") for name, each in given.items()}
    return {name: share(each, number(each, "value")) for name, each in given.items() if each.get("comment") == "ATRI"}


def _state(device: Element, song: Song, archive: Archive, remarks: list[str]) -> Asset | None:
    if (state := device.find("State")) is None:
        return None
    path = state.get("path", "")
    if not flag(state, "external", False) and (opener := archive.opener(path)):
        return song.add_file(label(device, "comment") * bool(own_name(device)) or PureWindowsPath(path).name, opener)
    remarks.append(f"The state of {label(device, 'deviceName')} is not in the file.")
    return None


def _plugin(device: Element, song: Song, archive: Archive, remarks: list[str]) -> Plugin:
    names = {"name": "deviceName", "vendor": "deviceVendor", "version": "pluginVersion", "id": "deviceID"}
    facts = {own: label(device, name) for own, name in names.items()}
    return Plugin(format=FORMATS.get(device.tag, "other"), state=_state(device, song, archive, remarks), **facts)


def instrument_of(
    device: Element | None, track_name: str, song: Song, archive: Archive, remarks: list[str]
) -> Instrument:
    name = None if device is None else own_name(device)
    if device is not None and name == "sampler":
        return Sampler.model_validate(_values(device) | {"soundfont": _state(device, song, archive, remarks)})
    if device is not None and name == "synth":
        return Synth(preset=label(device), params=_values(device))
    if device is not None and device.tag.endswith("Plugin"):
        return Hosted(plugin=_plugin(device, song, archive, remarks), params=_values(device))
    if device is not None:
        remarks.append(f'"{track_name}" used its DAW\'s own {label(device, "deviceName")}. A factory sound stands in.')
    for words in (track_name, "" if device is None else label(device)):
        with suppress(MusicError):
            return find_sound(words, SOUNDS)
    return Sampler()


def effect_of(device: Element, track_id: int, song: Song, archive: Archive, remarks: list[str]) -> Device:
    common = next((name for name, (tag, _) in COMMON.items() if tag == device.tag), None)
    effect = own_name(device) or common or ("eq" if device.tag == "Equalizer" else "plugin")
    params = _values(device)
    if effect != "plugin" and not own_name(device):
        params = _bands(device, remarks) if effect == "eq" else _common(device, effect)
    plugin = _plugin(device, song, archive, remarks) if effect == "plugin" else None
    bypass, id = not flag(device.find("Enabled"), "value", True), song.new_ids()
    return Device(id=id, track_id=track_id, effect=effect, order=id, params=params, bypass=bypass, plugin=plugin)


def in_decibels(parameter: Element | None, value: float) -> float:
    return min(max(value, -96), 24) if parameter is not None and parameter.get("unit") == "decibel" else decibels(value)


def _common(device: Element, effect: str) -> dict[str, float]:
    params = {}
    for tag, (name, _, unit) in COMMON[effect][1].items():
        if (given := device.find(tag)) is not None:
            value = number(given, "value")
            if given.get("unit") == "percent":  # a ratio, as the share of the excess that is taken away
                value = 100 / max(100 - value, 1)
            params[name] = (
                in_decibels(given, value) if unit == "decibel" else value * (1000 if unit == "seconds" else 1)
            )
    return params


def _bands(device: Element, remarks: list[str]) -> dict[str, float]:
    params, free = {}, dict(BANDS)
    for band in (band for band in device.findall("Band") if flag(band.find("Enabled"), "value", True)):
        if not (name := next((name for name, (kind, _) in free.items() if kind == band.get("type")), None)):
            remarks.append(f"Left out a {label(band, 'type')} band of an equaliser.")
            continue
        frequency, gain = band.find("Freq"), band.find("Gain")
        hertz = number(frequency, "value", free.pop(name)[1])
        if frequency is not None and frequency.get("unit") == "semitones":
            hertz = 440 * 2 ** ((min(hertz, 140) - 69) / 12)
        params[name if name.endswith("cut") else f"{name}_freq"] = hertz
        if not name.endswith("cut") and gain is not None:
            params[f"{name}_gain"] = in_decibels(gain, number(gain, "value"))
        if name.startswith("band"):
            params[f"{name}_q"] = number(band.find("Q"), "value", 1)
    return params
