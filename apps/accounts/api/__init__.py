from apps.accounts.api import members, own
from apps.accounts.api.entry import router

router.add_router("", own.router)
router.add_router("/members", members.router)
