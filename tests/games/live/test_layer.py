import asyncio

import pytest
from django.conf import settings

from games.frames.layer import ChannelLayer


async def listener(*groups):
    """A layer as another process would have it, once Redis has put it in these groups."""
    layer = ChannelLayer(**settings.CHANNEL_LAYERS["default"]["CONFIG"])
    channel = await layer.new_channel()
    for group in *groups, f"only.{channel}":
        await layer.group_add(group, channel)
    heard = asyncio.create_task(layer.receive(channel))
    while not heard.done():
        await layer.group_send(f"only.{channel}", {"type": "joined"})
        await asyncio.wait([heard], timeout=0.05)
    return layer, channel


async def news(layer, channel):
    """What it has been sent, up to a last message of its own."""
    await layer.send(channel, {"type": "end"})
    kinds = []
    while (kind := (await layer.receive(channel))["type"]) != "end":
        kinds.append(kind)
    await layer.flush()
    return [kind for kind in kinds if kind != "joined"]


@pytest.mark.usefixtures("redis_server")
def test_a_batch_reaches_every_other_process_and_is_not_echoed_to_one_that_is_alone():
    async def send():
        sender, other = await listener("mine", "shared"), await listener("shared", "theirs")
        groups = "mine", "shared", "theirs", "nobodys"
        await sender[0].send_to_others({group: {"type": group} for group in groups})
        return await news(*sender), await news(*other)

    assert asyncio.run(send()) == (["shared"], ["shared", "theirs"])
