from apps.core.errors import MissingError
from apps.core.registry import tool
from apps.core.tooling import Call
from apps.skills.models import Skill


@tool()
def skill(call: Call, name: str) -> str:
    """Read craft notes before a larger job: song-form, harmony, bass, drums, orchestration, mixing."""
    skills = Skill.current()
    if name not in skills:
        raise MissingError(
            "The skills are:\n" + "\n".join(f"{each.name}: {each.description}" for each in skills.values())
        )
    return skills[name].body
