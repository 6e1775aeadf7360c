from apps.projects.api import candidates, editing, history, shares, sounds
from apps.projects.api.projects import router

for module in (editing, candidates, history, shares, sounds):
    router.add_router("", module.router)
