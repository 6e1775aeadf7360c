from apps.skills.models.servers import Grant, McpServer
from apps.skills.models.skills import Hidden, Kind, Skill, SkillFile

__all__ = ["Grant", "Hidden", "Kind", "McpServer", "Skill", "SkillFile"]
