from collections.abc import Mapping
from typing import Any

from channels_redis.pubsub import RedisPubSubChannelLayer

PUBLISH_EACH = "for n, channel in ipairs(KEYS) do redis.call('PUBLISH', channel, ARGV[n]) end"


class ChannelLayer(RedisPubSubChannelLayer):  # type: ignore[misc]
    async def groups_send(self, messages: Mapping[str, dict[str, Any]]) -> None:
        """`group_send` to several groups in one command. The layer's own go one at a time."""
        layer = self._get_layer()
        [shard] = layer._shards
        channels = map(layer._get_group_channel_name, messages)
        texts = map(self.serialize, messages.values())
        async with shard._lock:
            shard._ensure_redis()
            await shard._redis.eval(PUBLISH_EACH, len(messages), *channels, *texts)
