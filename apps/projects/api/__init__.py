from apps.projects.api import candidates, editing, history, sounds
from apps.projects.api.projects import router

for module in (editing, candidates, history, sounds):
    router.add_router("", module.router)
