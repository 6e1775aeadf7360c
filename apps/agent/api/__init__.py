from apps.agent.api.chats import router
from apps.agent.api.settings import router as settings_router

__all__ = ["router", "settings_router"]
