from ninja import Router, Schema

from apps.accounts.auth import Request
from apps.core.errors import MissingError, StaleError
from apps.music.records import Head, Id
from apps.music.song import Song
from apps.projects import candidates, store, writing
from apps.projects.api.editing import Key, Result
from apps.projects.models import Candidate, Project
from apps.projects.sketches import Sketch, sketches

router = Router()


class CandidateOut(Schema):
    id: int
    name: str
    prompt: str
    sketches: list[Sketch]
    changes_head: bool  # tempo, meter or markers, which only adopting the whole brings along
    adopted: bool
    conflict: str | None
    free_track_ids: list[int]  # those that can be adopted as things stand


class Adoption(Schema):
    key: Key
    track_ids: list[Id] | None = None


def _find(request: Request, id: int, candidate_id: int) -> Candidate:
    if found := Project.objects.open(request.auth, id, to_edit=True).candidates.filter(id=candidate_id).first():
        return found
    raise MissingError("That candidate does not exist.")


def _conflict(source: store.StoredSong, candidate: Candidate, track_ids: list[int] | None) -> str | None:
    try:
        candidates.lay_over(Song(source), candidate, track_ids)
    except StaleError as error:
        return str(error)
    return None


@router.get("/{int:id}/candidates", response=list[CandidateOut])
def list_candidates(request: Request, id: int) -> list[CandidateOut]:
    project = Project.objects.open(request.auth, id)
    source, found = store.StoredSong(project), []
    for candidate in project.candidates.order_by("id"):
        patch, conflict = candidates.part_of(candidate), _conflict(source, candidate, None)
        found.append(
            CandidateOut(
                id=candidate.id,
                name=candidate.name,
                prompt=candidate.prompt,
                sketches=sketches(patch, Song(source)),
                changes_head=any(change.table == Head.table for change in patch.records),
                adopted=project.steps.filter(group=f"candidate {candidate.id}", undone=False).exists(),
                conflict=conflict,
                free_track_ids=[
                    each for each in sorted(patch.track_ids) if not (conflict and _conflict(source, candidate, [each]))
                ],
            )
        )
    return found


@router.post("/{int:id}/candidates/{int:candidate_id}/adopt", response=Result)
def adopt(request: Request, id: int, candidate_id: int, body: Adoption) -> writing.Outcome:
    """All of it, or some of its tracks, as one undo step."""
    candidate = _find(request, id, candidate_id)
    group = f"candidate {candidate.id}" if body.track_ids is None else ""
    provenance = {"prompt": candidate.prompt, "model": candidate.agent, "candidate": candidate.name}
    return candidates.adopt(
        candidate, writing.Author(request.auth, key=body.key, group=group, provenance=provenance), body.track_ids
    )


@router.delete("/{int:id}/candidates/{int:candidate_id}", response={204: None})
def discard(request: Request, id: int, candidate_id: int) -> None:
    candidate = _find(request, id, candidate_id)
    candidate.delete()
    candidates.announce(candidate.project)
