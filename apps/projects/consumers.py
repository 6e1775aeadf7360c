from apps.core.live import Feed
from apps.projects.models import Project


class SongFeed(Feed):
    model = Project
