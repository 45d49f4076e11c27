import asyncio

import pytest

from cotton_adapters.call_slots import CallSlots
from cotton_contracts.messages import FRESH


@pytest.mark.parametrize(("seconds", "at_once"), [(2, 1), (0.01, 4)])
async def test_only_slow_calls_start_apart_and_all_of_them_start(seconds, at_once):
    slots = CallSlots(4)
    slots.answered(seconds)
    started = []

    async def start():
        await slots.acquire(slots.ticket(FRESH))
        started.append(True)

    waiting = [asyncio.create_task(start()) for _ in range(4)]
    await asyncio.sleep(0)
    assert len(started) == at_once
    await asyncio.gather(*waiting)
    assert len(started) == 4
