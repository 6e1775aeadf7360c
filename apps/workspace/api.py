import stat
from itertools import count, islice
from pathlib import Path

from ninja import File, Router, UploadedFile

from apps.accounts.auth import Request
from apps.core.errors import RefusedError
from apps.core.files import whole_file_name
from apps.core.text import Line
from apps.workspace import paths

router = Router()
MAX_BYTES = 2**30


@router.post("", response=str)
def upload(request: Request, file: File[UploadedFile], folder: Line = "") -> str:
    """Returns its path. It never overwrites: a name that is taken gets a number."""
    if (file.size or 0) > MAX_BYTES:
        raise RefusedError("A file is at most 1 GB.")
    name, place = Path(whole_file_name(file.name or "")), paths.inside(request.auth, folder)
    names = (place / (f"{name.stem} {number}{name.suffix}" if number > 1 else name) for number in count(1))
    target = next(each for each in names if not each.exists())
    target.store(file)
    return target.relative_to(paths.root_of(request.auth)).as_posix()


@router.get("/search", response=list[str])
def search(request: Request, words: Line = "") -> list[str]:
    """The first ten files whose paths hold the words."""
    root = paths.root_of(request.auth)
    files = (path.relative_to(root).as_posix() for path, facts in paths.walk(root) if stat.S_ISREG(facts.st_mode))
    return list(islice((name for name in files if words.lower() in name.lower()), 10))
