import asyncio
from functools import wraps

import pytest

from config.queues import Full, Queue


def on_a_loop(test):
    return wraps(test)(lambda: asyncio.run(test()))


async def line_up(queue, keys):
    """Tasks that hold their turn until they are cancelled, and the places of those who had one."""
    served = []

    async def hold(place, key):
        async with queue.turn(key):
            served.append(place)
            await asyncio.Future()

    tasks = [asyncio.create_task(hold(*each)) for each in enumerate(keys)]
    await asyncio.sleep(0)
    return tasks, served


async def leave(task):
    task.cancel()
    await asyncio.wait([task])


@on_a_loop
async def test_those_who_wait_go_in_order_and_one_too_many_is_refused():
    tasks, served = await line_up(Queue(at_once=2, waiting=2), [None] * 5)
    assert served == [0, 1]
    with pytest.raises(Full):
        tasks[4].result()
    await leave(tasks[1])
    assert served == [0, 1, 2]


@on_a_loop
async def test_one_keys_queue_does_not_hold_up_anothers():
    _, served = await line_up(Queue(at_once=1, waiting=5), "aab")
    assert served == [0, 2]


@on_a_loop
async def test_giving_up_frees_a_place():
    queue = Queue(at_once=1, waiting=1)
    tasks, _ = await line_up(queue, "aa")
    await leave(tasks[1])
    _, served = await line_up(queue, "a")
    await leave(tasks[0])
    assert served == [0]
