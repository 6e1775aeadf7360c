from apps.accounts.models import User
from apps.core.live import Feed


class UserFeed(Feed):
    """News for all of a user's pages, such as that their chats have changed."""

    model = User
