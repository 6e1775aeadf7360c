from typing import Annotated

from pydantic import AfterValidator, Field


def storable(text: str) -> str:
    """PostgreSQL holds no NUL, and nothing holds half a surrogate pair."""
    return text.replace("\0", "").encode(errors="replace").decode()


Text = Annotated[str, Field(max_length=100_000), AfterValidator(storable)]
Line = Annotated[str, Field(max_length=2000), AfterValidator(storable)]
Count = Annotated[int, Field(ge=0, lt=2**31)]
