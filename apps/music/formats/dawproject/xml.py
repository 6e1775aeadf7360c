import math
import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from apps.music.errors import MusicError

NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class _Builder(ElementTree.TreeBuilder):
    def doctype(self, *_: object) -> None:
        raise MusicError("Its XML has a DOCTYPE, which could name other files.")


def parse(data: bytes) -> Element:
    try:
        return ElementTree.fromstring(data, ElementTree.XMLParser(target=_Builder()))
    except (ElementTree.ParseError, LookupError) as error:
        raise MusicError(f"Its XML is damaged: {error}.") from None


def number(element: Element | None, name: str, default: float = 0) -> float:
    """An infinity, as for silence in decibels, becomes a very large number."""
    text = None if element is None else element.get(name)
    if math.isnan(value := default if text is None else float(text)):
        raise MusicError(f'Its XML has a "{name}" that is not a number.')
    return min(max(value, -1e12), 1e12)


def flag(element: Element | None, name: str, default: bool) -> bool:
    text = None if element is None else element.get(name)
    return default if text is None else text.strip().lower() in ("true", "1")


def label(element: Element, name: str = "name") -> str:
    return element.get(name, "").strip()[:200]


def add(parent: Element, tag: str, **attributes: object) -> Element:
    """Leaves out attributes that are None."""
    texts = {
        name: str(value).lower()
        if isinstance(value, bool)
        else f"{value:.12g}"
        if isinstance(value, float)
        else NOT_XML.sub(" ", str(value))
        for name, value in attributes.items()
        if value is not None
    }
    return SubElement(parent, tag, texts)


def text_of(root: Element) -> str:
    ElementTree.indent(root, " ")
    return '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n' + ElementTree.tostring(root, "unicode") + "\n"
