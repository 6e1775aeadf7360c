"""The channel layer between processes.

channels_redis waits for Redis to answer each message before it sends the next. A busy server then falls ever further behind,
until no sound gets through. Here, all that gathers during one round trip goes out in the next, and what is for a socket
of this process does not go out at all.
"""

import asyncio
from typing import Any

from channels_redis.pubsub import RedisPubSubChannelLayer, RedisSingleShardConnection


class Connection(RedisSingleShardConnection):
    batch: list[tuple[str, bytes]] | None = None

    async def publish(self, channel: str, message: bytes) -> None:
        if own := self.channel_layer.channels.get(channel):
            return own.put_nowait(message)
        if self.batch is None:
            self.batch = []
            self.sending = asyncio.create_task(self._send(self.batch))
        self.batch.append((channel, message))
        await asyncio.shield(self.sending)

    async def _send(self, batch: list[tuple[str, bytes]]) -> None:
        async with self._lock:
            self.batch = None
            self._ensure_redis()
            pipeline = self._redis.pipeline(transaction=False)
            for channel, message in batch:
                pipeline.publish(channel, message)
            await pipeline.execute()


class Layer(RedisPubSubChannelLayer):
    def _get_layer(self) -> Any:
        layer = super()._get_layer()
        if not isinstance(layer._shards[0], Connection):
            layer._shards = [Connection(shard.host, layer) for shard in layer._shards]
        return layer
