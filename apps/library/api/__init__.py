from apps.library.api import folders, lists, songs, studio

router = songs.router
for each in (folders, lists, studio):
    router.add_router("", each.router)
