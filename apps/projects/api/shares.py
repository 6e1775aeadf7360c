from typing import Literal

from ninja import Router, Schema

from apps.accounts.auth import Request
from apps.accounts.models import User
from apps.core import crud
from apps.projects import sharing
from apps.projects.models import Project, ProjectRole

router = Router()


class Person(Schema):
    id: int
    username: str
    role: ProjectRole | None


class Sharing(Schema):
    role: ProjectRole
    people: list[Person]


class Grant(Schema):
    role: Literal["viewer", "editor"]


@router.get("/{int:id}/shares", response=Sharing)
def list_shares(request: Request, id: int) -> dict[str, object]:
    """The caller's role, and who has the project. Its owner also sees who else could."""
    project = Project.objects.open(request.auth, id)
    roles = {project.owner_id: ProjectRole.OWNER.value, **dict(project.shares.values_list("user", "role"))}
    users = User.objects.filter(id__in=roles)
    if project.owner_id == request.auth.id:
        users |= User.objects.filter(is_active=True)
    people = [
        {"id": user.id, "username": user.username, "role": roles.get(user.id)} for user in users.order_by("username")
    ]
    return {"role": roles.get(request.auth.id, ProjectRole.VIEWER), "people": people}


@router.put("/{int:id}/shares/{int:member_id}", response={204: None})
def share(request: Request, id: int, member_id: int, body: Grant) -> None:
    (project := Project.objects.open(request.auth, id)).check_owner(request.auth)
    sharing.share(project, crud.find(User.objects.exclude(id=project.owner_id), member_id), body.role)


@router.delete("/{int:id}/shares/{int:member_id}", response={204: None})
def unshare(request: Request, id: int, member_id: int) -> None:
    """The project's owner takes it from anyone, and anyone may leave it."""
    project = Project.objects.open(request.auth, id)
    if member_id != request.auth.id:
        project.check_owner(request.auth)
    sharing.share(project, crud.find(User.objects.filter(shares__project=project), member_id), None)
