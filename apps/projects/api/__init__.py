from apps.projects.api import editing, history, sounds
from apps.projects.api.projects import router

for module in (editing, history, sounds):
    router.add_router("", module.router)
