"""The four routes of a list of settings. The model's own `clean` is the check, here as in the admin."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.http import HttpRequest
from ninja import Router, Schema

from apps.core.errors import MissingError, RefusedError


def find(rows: models.QuerySet[Any], id: int) -> Any:
    if row := rows.filter(id=id).first():
        return row
    raise MissingError(f"That {rows.model._meta.verbose_name} does not exist, or is not yours.")


@transaction.atomic
def save(row: models.Model, given: Schema) -> models.Model:
    """Text of one line loses its stray spaces, as in the admin's forms."""
    lines = {field.name for field in row._meta.fields if isinstance(field, models.CharField)}
    for name, value in given.model_dump().items():
        setattr(row, name, value.strip() if name in lines else value)
    try:
        row.clean_fields()  # first, as `clean` may follow an id that leads nowhere
        row.full_clean()
    except ValidationError as error:
        problems = (f"{name}: {text}" for name, texts in error.message_dict.items() for text in texts)
        raise RefusedError(" ".join(problem.removeprefix("__all__: ") for problem in problems)) from None
    row.save()
    return row


def add_routes(
    router: Router, path: str, given: Any, shown: Any, rows: Callable[[Any], models.QuerySet[Any]], owned: bool = False
) -> None:
    """`rows` gives what a user may see and change, or refuses. A new `owned` row belongs to its maker."""
    name = path.strip("/")

    @router.get(path, response=list[shown], operation_id=f"list_{name}", summary=f"List {name}")
    def list_rows(request: HttpRequest) -> Any:
        return rows(request.auth)  # type: ignore[attr-defined]

    @router.post(path, response=shown, operation_id=f"add_{name}", summary=f"Add to {name}")
    def add(request: HttpRequest, body: given) -> Any:
        return save(list_rows(request).model(**{"user": request.auth} if owned else {}), body)  # type: ignore[attr-defined]

    @router.put(path + "/{int:id}", response=shown, operation_id=f"change_{name}", summary=f"Change one of {name}")
    def change(request: HttpRequest, id: int, body: given) -> Any:
        return save(find(list_rows(request), id), body)

    @router.delete(
        path + "/{int:id}", response={204: None}, operation_id=f"remove_{name}", summary=f"Remove from {name}"
    )
    def remove(request: HttpRequest, id: int) -> None:
        find(list_rows(request), id).delete()
