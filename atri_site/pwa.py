"""What makes the pages an installable app: the manifest, icons, and the service worker at the root of its scope."""

import io
from functools import cache
from xml.etree import ElementTree

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path, re_path
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.http import require_POST

from atri_site.folders import BUILT

BACKGROUND = "#1a1d24"


def manifest(request: HttpRequest) -> JsonResponse:
    icons = [
        {"src": f"/icon-{size}.png", "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    fields = {
        "name": "ATRI",
        "short_name": "ATRI",
        "description": "A music workstation where you and an AI agent edit the same song",
        "id": "/",
        "start_url": "/",
        "display": "standalone",
        "background_color": BACKGROUND,
        "theme_color": BACKGROUND,
        "icons": icons,
        "shortcuts": [{"name": name, "url": f"/{name.lower()}"} for name in ("Remote", "Music", "Chat")],
    }
    return JsonResponse(fields, content_type="application/manifest+json")


@cache
def _drawn(size: int) -> bytes:
    """The logo's bars on its ground, inside the circle that launchers may crop an icon to."""
    from PIL import Image, ImageDraw

    logo = ElementTree.parse(next(BUILT.glob("assets/logo-*.svg"))).getroot()
    scale, margin = 40, 3
    draw = ImageDraw.Draw(image := Image.new("RGB", (scale * (32 + 2 * margin),) * 2, logo[0].attrib["fill"]))
    for shape in logo[1:]:
        for bar in list(shape) or [shape]:
            x, y, width, height, radius = (
                scale * int(bar.attrib[name]) for name in ("x", "y", "width", "height", "rx")
            )
            x, y = x + scale * margin, y + scale * margin
            draw.rounded_rectangle((x, y, x + width, y + height), radius, shape.attrib["fill"])
    image.resize((size, size), Image.Resampling.LANCZOS).save(made := io.BytesIO(), "PNG")
    return made.getvalue()


@cache_control(max_age=86_400)
def icon(request: HttpRequest, size: str) -> HttpResponse:
    return HttpResponse(_drawn(int(size)), "image/png")


@never_cache
def worker(request: HttpRequest) -> HttpResponse:
    return HttpResponse((BUILT / "sw.js").read_bytes(), "text/javascript")


@require_POST
def forget(request: HttpRequest) -> HttpResponse:
    """Empties the browser's HTTP cache of this site, which holds covers and waveforms."""
    return HttpResponse(status=204, headers={"Clear-Site-Data": '"cache"'})


ROUTES = [
    path("manifest.webmanifest", manifest),
    re_path(r"^icon-(180|192|512)\.png$", icon),
    path("sw.js", worker),
    path("forget", forget),
]
