from apps.agent.models import Chat
from apps.core.live import Feed


class ChatFeed(Feed):
    model = Chat
