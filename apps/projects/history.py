"""Undo and redo. Each takes one step back or forth, keeps all later work, and is itself a numbered change."""

from collections.abc import Callable
from textwrap import shorten

from django.db import transaction
from django.db.models import Max, QuerySet

from apps.core.errors import MissingError, RefusedError, StaleError
from apps.music.errors import ConflictError
from apps.music.patch import Key, Patch
from apps.music.replay import newly_hidden, replay, reshapes
from apps.music.song import Song
from apps.projects import store
from apps.projects.models import Change, Project, Step
from apps.projects.writing import Author, Outcome, Work, transact


def undo(project: Project, author: Author, step_id: int | None = None) -> Outcome:
    """Without a step, the latest that the user or their agents made. An agent undoes only agents' steps."""
    return _move(project, author, Change.Kind.UNDO, step_id)


def redo(project: Project, author: Author, step_id: int | None = None) -> Outcome:
    """Without a step, the one undone last, unless the user has edited since."""
    return _move(project, author, Change.Kind.REDO, step_id)


@transaction.atomic
def undo_change(project: Project, author: Author, number: int) -> Outcome:
    """One edit of an agent's turn becomes a step of its own, and is undone. After an undo or a redo of the turn, its
    edits can no longer be told apart, so the whole turn goes."""
    if not (change := store.lock(project).changes.filter(number=number, kind=Change.Kind.EDIT).first()):
        raise MissingError("That edit does not exist.")
    step = change.step
    if step.changes.count() > 1 and not step.changes.exclude(kind=Change.Kind.EDIT).exists():
        step.pk, step.group, step.track_ids = None, change.key, sorted(Patch.unpack(change.patch).track_ids)
        step.save(force_insert=True)
        project.changes.filter(number=number).update(step=step)
    return undo(project, author, step.id)


def _move(project: Project, author: Author, kind: str, step_id: int | None) -> Outcome:
    is_undo = kind == Change.Kind.UNDO

    def work(project: Project, song: Song) -> Work:
        if not (step := _candidates(project, author, is_undo, step_id).order_by("-moved_at").first()):
            raise RefusedError(f"There is nothing to {kind}.")
        changes = reverse(song, step)
        step.undone = is_undo
        song.shifted_from = min((c.shifted_from for c in changes if c.shifted_from is not None), default=None)
        about = _for_agents(step, changes) if author.agent else f"{step}."
        return f"{'Undid' if is_undo else 'Redid'} {about}", lambda: step

    return transact(project, author, kind, work)


def reverse(song: Song, step: Step) -> list[Change]:
    """Undo or redo a step in an overlay, or name the later work that stands in the way. Returns the step's changes."""
    kind, changes = Change.Kind.REDO if step.undone else Change.Kind.UNDO, list(step.changes.order_by("number"))
    # After an undo or a redo, that one patch says best what the step now amounts to.
    last = max((index for index, change in enumerate(changes) if change.kind != Change.Kind.EDIT), default=0)
    patches = [Patch.unpack(change.patch).inverse() for change in reversed(changes[last:])]
    try:
        replay(song, patches)
    except ConflictError as conflict:
        raise _refusal(kind, step, _touching(step, changes[last], conflict.keys)) from None
    reshaping = _later(step, changes[last], lambda later: any(reshapes(later, patch) for patch in patches))
    if blockers := reshaping or _touching(step, changes[last], newly_hidden(song)):
        raise _refusal(kind, step, blockers)
    return changes


def _for_agents(step: Step, changes: list[Change]) -> str:
    """By its prompt, or else its tool, with the tracks and with what its edits had answered."""
    edits = [change for change in changes if change.kind == Change.Kind.EDIT]
    origin = edits[0].provenance if edits else {}
    name = f"{origin['tool']} by {step.agent}" if origin.get("tool") and not origin.get("prompt") else str(step)
    tracks = f", on tracks {step.track_ids}" if step.track_ids else ""
    answers = " ".join(change.answer for change in edits if change.answer)
    return f"{name}{tracks}." + (f" It had answered: {shorten(answers, 300)}" if answers else "")


def _candidates(project: Project, author: Author, is_undo: bool, step_id: int | None) -> QuerySet[Step]:
    steps = project.steps.filter(undoable=True)
    if author.agent:
        steps = steps.filter(author=author.user).exclude(agent="")
    if step_id is not None:
        return steps.filter(id=step_id, undone=not is_undo)
    steps = steps.filter(author=author.user)
    if is_undo:
        return steps.filter(undone=False)
    return steps.filter(undone=True, moved_at__gt=steps.aggregate(last=Max("made_at", default=0))["last"])


def _touching(step: Step, since: Change, keys: set[Key]) -> list[Step]:
    return _later(step, since, lambda patch: bool(keys & patch.keys())) if keys else []


def _later(step: Step, since: Change, matters: Callable[[Patch], bool]) -> list[Step]:
    """The other steps whose effect, since a change, matters."""
    moves: dict[Step, list[Change]] = {}
    for change in (
        step.project.changes.filter(number__gt=since.number)
        .exclude(step=step)
        .select_related("step")
        .defer("patch")
        .order_by("number")
    ):
        moves.setdefault(change.step, []).append(change)
    # A step that was both made and undone since, or undone and redone, has left no trace.
    return [
        other
        for other, changes in moves.items()
        if (changes[0].kind == Change.Kind.UNDO) == other.undone
        and any(matters(Patch.unpack(change.patch)) for change in changes)
    ]


def _refusal(kind: str, step: Step, blockers: list[Step]) -> StaleError:
    named = ", ".join(f"{other}{' (undone)' * other.undone}" for other in blockers[-5:]) or "a later edit"
    return StaleError(f"Cannot {kind} {step}, because later work stands in the way: {named}. Take that back first.")
