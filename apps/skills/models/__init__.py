from apps.skills.models.servers import Grant, McpServer
from apps.skills.models.skills import Hidden, Skill, SkillFile, SkillKind

__all__ = ["Grant", "Hidden", "McpServer", "Skill", "SkillFile", "SkillKind"]
