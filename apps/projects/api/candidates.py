from contextlib import suppress

from ninja import Router, Schema

from apps.accounts.auth import Request
from apps.core.errors import MissingError, StaleError
from apps.music.records import Head, Id
from apps.music.song import Song
from apps.projects import candidates, store, writing
from apps.projects.api.editing import Result
from apps.projects.batches import Key
from apps.projects.models import Candidate, Project
from apps.projects.sketches import Sketch, sketches

router = Router()


class Rival(Schema):
    id: int
    label: str


class CandidateOut(Schema):
    id: int
    name: str
    prompt: str
    sketches: list[Sketch]
    changes_head: bool  # tempo, meter or markers, which only adopting the whole brings along
    adopted: bool
    conflict: str | None
    rival: Rival | None  # the step that adopted another, if it alone is in the way
    free_track_ids: list[int]  # those that can be adopted as things stand


class Adoption(Schema):
    key: Key
    track_ids: list[Id] | None = None
    rival: Id | None = None


def _find(request: Request, id: int, candidate_id: int) -> Candidate:
    if found := Project.objects.open(request.auth, id, to_edit=True).candidates.filter(id=candidate_id).first():
        return found
    raise MissingError("That candidate does not exist.")


def _is_free(source: store.StoredSong, candidate: Candidate, track_id: int) -> bool:
    with suppress(StaleError):
        candidates.lay_over(Song(source), candidate, [track_id])
        return True
    return False


@router.get("/{int:id}/candidates", response=list[CandidateOut])
def list_candidates(request: Request, id: int) -> list[CandidateOut]:
    project = Project.objects.open(request.auth, id)
    source, found = store.StoredSong(project), []
    for candidate in project.candidates.order_by("id"):
        patch, conflict, rival = candidates.part_of(candidate), None, None
        try:
            rival = candidates.audition(source, candidate)[1]
        except StaleError as error:
            conflict = str(error)
        found.append(
            CandidateOut(
                id=candidate.id,
                name=candidate.name,
                prompt=candidate.prompt,
                sketches=sketches(patch, Song(source)),
                changes_head=any(change.table == Head.table for change in patch.records),
                adopted=project.steps.filter(group=f"{candidates.ADOPTED}{candidate.id}", undone=False).exists(),
                conflict=conflict,
                rival=Rival(id=rival.pk, label=rival.label) if rival else None,
                free_track_ids=[
                    each
                    for each in sorted(patch.track_ids)
                    if not (conflict or rival) or _is_free(source, candidate, each)
                ],
            )
        )
    return found


@router.post("/{int:id}/candidates/{int:candidate_id}/adopt", response=Result)
def adopt(request: Request, id: int, candidate_id: int, body: Adoption) -> writing.Outcome:
    """All of it, or some of its tracks, as one undo step. With `rival`, that step is undone first."""
    candidate = _find(request, id, candidate_id)
    group = f"{candidates.ADOPTED}{candidate.id}" if body.track_ids is None else ""
    provenance = {"prompt": candidate.prompt, "model": candidate.agent, "candidate": candidate.name}
    author = writing.Author(request.auth, key=body.key, group=group, provenance=provenance)
    return candidates.adopt(candidate, author, body.track_ids, body.rival)


@router.delete("/{int:id}/candidates/{int:candidate_id}", response={204: None})
def discard(request: Request, id: int, candidate_id: int) -> None:
    candidate = _find(request, id, candidate_id)
    candidate.delete()
    candidates.announce(candidate.project)
