from dataclasses import asdict

from django.http import HttpResponse
from ninja import File, Router, Schema, UploadedFile
from pydantic import BaseModel

from apps.accounts.auth import Request
from apps.music import articulations, records
from apps.music.articulations import Articulation
from apps.music.records import COLORS, Hash, Sampler
from apps.projects import assets, catalog
from apps.projects.models import Asset, Project

router = Router()


class Param(BaseModel):
    name: str
    unit: str
    low: float
    high: float
    default: float
    scale: str
    choices: list[str]


class Effect(BaseModel):
    name: str
    params: list[Param]
    has_sidechain: bool


class Sound(BaseModel):
    name: str
    family: str
    instrument: records.Instrument


class Catalog(BaseModel):
    sounds: list[Sound]
    effects: list[Effect]
    synth: list[Param]
    presets: dict[str, dict[str, float]]
    articulations: dict[int, list[Articulation]]  # by program
    colors: list[str]


class AssetOut(Schema):
    hash: str
    name: str
    seconds: float | None  # null for a bank


@router.get("/catalog", response=Catalog)
def read_catalog(request: Request) -> dict[str, object]:
    return {
        "sounds": [
            Sound(name=name, family=catalog.family_of(name), instrument=sound) for name, sound in catalog.SOUNDS.items()
        ],
        "effects": [
            Effect(name=name, params=list(map(asdict, e.params)), has_sidechain=e.has_sidechain)
            for name, e in catalog.effects().items()
        ],
        "synth": list(map(asdict, catalog.SYNTH_PARAMS)),
        "presets": catalog.PRESETS,
        "articulations": {program: list(names) for program, names in articulations.PROGRAMS.items()},
        "colors": COLORS,
    }


@router.post("/{int:id}/assets", response=AssetOut)
def add_asset(request: Request, id: int, file: File[UploadedFile]) -> Asset:
    """A sound file, or a bank that ends in .sf2 or .sf3."""
    return assets.add(Project.objects.open(request.auth, id, to_edit=True).owner, file.name or "", file)


@router.get("/{int:id}/assets/{hash}/peaks")
def peaks(request: Request, id: int, hash: Hash) -> HttpResponse:
    """A byte for each two-hundredth of a second."""
    asset = assets.find(Project.objects.open(request.auth, id).owner_id, hash)
    return HttpResponse(asset.peaks, "application/octet-stream", headers={"Cache-Control": "private, max-age=31536000"})


@router.get("/{int:id}/sounds", response=list[Sound])
def own_sounds(request: Request, id: int, hash: Hash | None = None) -> list[Sound]:
    """The presets of the banks that the project's owner has added, or of one of them."""
    banks = Asset.objects.filter(owner_id=Project.objects.open(request.auth, id).owner_id, kind="bank").order_by("-id")
    return [
        Sound(
            name=name,
            family=bank.name,
            instrument=Sampler(bank=number, program=program, soundfont=records.Asset(hash=bank.hash, name=bank.name)),
        )
        for bank in (banks.filter(hash=hash) if hash else banks)
        for number, program, name in bank.presets
    ]
