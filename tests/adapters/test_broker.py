import asyncio

from nats.errors import TimeoutError as NoAnswerError
from nats.js import JetStreamContext

from cotton_adapters import broker
from cotton_adapters.settings import load_settings
from cotton_contracts.messages import WorkMessage


async def test_a_handler_that_fails_is_logged_and_stops_no_other(nats_url, monkeypatch):
    seen = asyncio.Queue()
    monkeypatch.setattr(broker.log, "error", lambda _, cause: seen.put_nowait(cause))

    async def handle(message, delivery):
        raise KeyError(*message.jobs)

    async with (
        broker.open_broker(load_settings(nats_url=nats_url)) as opened,
        opened.subscribed("judge_failing", handle),
        asyncio.timeout(30),
    ):
        for job in "ab":
            await opened.send("judge_failing", WorkMessage(jobs={job: 1}))
            assert await seen.get() == f"KeyError('{job}')"


async def test_a_subscription_that_gets_no_answer_is_asked_for_again(nats_url, monkeypatch):
    """As while a cluster elects a leader."""
    seen = asyncio.Queue()

    async def no_answer(*_, **__):
        monkeypatch.undo()
        raise NoAnswerError

    monkeypatch.setattr(JetStreamContext, "subscribe", no_answer)

    async def handle(message, delivery):
        await delivery.ack()
        seen.put_nowait(message.jobs)

    async with (
        broker.open_broker(load_settings(nats_url=nats_url)) as opened,
        opened.subscribed("judge_late", handle),
        asyncio.timeout(30),
    ):
        for job in "ab":
            await opened.send("judge_late", WorkMessage(jobs={job: 1}))
            assert await seen.get() == {job: 1}
