from collections.abc import Mapping
from typing import Any

from channels_redis.pubsub import RedisPubSubChannelLayer


class ChannelLayer(RedisPubSubChannelLayer):  # type: ignore[misc]
    async def groups_send(self, messages: Mapping[str, dict[str, Any]]) -> None:
        """`group_send` to several groups in one round trip. The layer's own go one at a time."""
        layer = self._get_layer()
        [shard] = layer._shards
        async with shard._lock:
            shard._ensure_redis()
            pipeline = shard._redis.pipeline(transaction=False)
            for group, message in messages.items():
                pipeline.publish(layer._get_group_channel_name(group), self.serialize(message))
            await pipeline.execute()
