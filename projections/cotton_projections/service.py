"""The projection runner."""

import asyncio
import time
from contextlib import closing

from cotton_adapters.runtime import Ready, Runtime
from cotton_adapters.store.listener import Listener
from cotton_projections.views import Projector

GATHER_SECONDS = 0.045
"""A short wait lets one transaction take many events."""


async def run(runtime: Runtime, ready: Ready) -> None:
    projector = Projector(runtime.store)
    with closing(Listener(runtime.store.database, "events")) as listener:

        def step() -> None:
            if not projector.step():
                time.sleep(GATHER_SECONDS)
                listener.wait(runtime.stopping.is_set)

        ready()
        await runtime.repeat(lambda: asyncio.to_thread(step))
