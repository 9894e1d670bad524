from collections.abc import Mapping
from typing import Any

from channels_redis.pubsub import RedisPubSubChannelLayer

# Each channel comes with its message, and with 1 if the sender itself listens to it.
PUBLISH_TO_OTHERS = """
    for n, channel in ipairs(KEYS) do
        if redis.call('PUBSUB', 'NUMSUB', channel)[2] > tonumber(ARGV[#KEYS + n]) then
            redis.call('PUBLISH', channel, ARGV[n])
        end
    end
"""


class ChannelLayer(RedisPubSubChannelLayer):  # type: ignore[misc]
    async def send_to_others(self, messages: Mapping[str, dict[str, Any]]) -> None:
        """`group_send` to several groups at once, but to none that only this process is in."""
        layer = self._get_layer()
        [shard] = layer._shards
        channels = [layer._get_group_channel_name(group) for group in messages]
        texts = map(self.serialize, messages.values())
        async with shard._lock:
            shard._ensure_redis()
            own = (int(channel in shard._subscribed_to) for channel in channels)
            await shard._redis.eval(PUBLISH_TO_OTHERS, len(channels), *channels, *texts, *own)
