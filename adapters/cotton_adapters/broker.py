"""NATS JetStream as a window of runnable work. It holds nothing that the log does not.

Each lane has one durable consumer. It pushes to a fixed subject, on which the lane's workers form a
queue group. So when the broker loses its data and the dispatcher makes the consumer again, the
workers hear it with no step of their own.
"""

import asyncio
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import nats.errors
import structlog
from faststream import AckPolicy
from faststream.nats import JStream, NatsBroker, NatsMessage
from nats.aio.client import Client
from nats.js import api
from nats.js.errors import NotFoundError
from pydantic import ValidationError

from cotton_adapters.settings import Settings
from cotton_contracts.messages import WORK_STREAM, WORK_SUBJECTS, WorkMessage, work_subject
from cotton_domain.errors import InputError, UnavailableError

ACK_WAIT = 6.0
CONNECT_SECONDS = 5.0
REQUEST_SECONDS = 3.0
_NOT_CLUSTERED = 10074
_OPENINGS = 5
"""A cluster answers no request about a stream that is still electing its leader."""
log = structlog.get_logger()

Handler = Callable[[WorkMessage | bytes, NatsMessage], Awaitable[None]]
"""It gets bytes if they are no work message."""
Unsubscribe = Callable[[], Awaitable[None]]
"""No more messages come, and the handlers that run go on."""


@dataclass(frozen=True)
class LaneState:
    waiting: int
    """Messages that no worker has finished with."""
    done_until: int
    """Every message up to this sequence number is out of the queue."""


async def answer(acknowledge: Callable[[], Awaitable[None]]) -> None:
    """An answer that is lost means one more delivery, which changes nothing."""
    with suppress(nats.errors.Error):
        await acknowledge()


@contextmanager
def reachable() -> Iterator[None]:
    try:
        yield
    except (nats.errors.Error, TimeoutError, OSError) as error:
        if getattr(error, "err_code", None) == _NOT_CLUSTERED:
            raise InputError("COTTON_NATS_REPLICAS: above 1 needs a cluster") from None
        cause = str(error) or "no answer"
        raise UnavailableError(f"cannot reach the broker: {cause}") from None


class Broker:
    def __init__(self, broker: NatsBroker, client: Client, replicas: int) -> None:
        self.faststream = broker
        self.client = client
        self.jetstream = client.jetstream(timeout=REQUEST_SECONDS)
        self.replicas = replicas

    async def declare(self, config: api.StreamConfig) -> None:
        """Make a stream, or bring its settings up to date."""
        config = config.evolve(num_replicas=self.replicas)
        with reachable():
            try:
                await self.jetstream.update_stream(config)
            except NotFoundError:
                await self.jetstream.add_stream(config)

    async def open_lane(self, lane: str) -> None:
        await self.declare(
            api.StreamConfig(
                name=WORK_STREAM,
                subjects=[WORK_SUBJECTS],
                retention=api.RetentionPolicy.WORK_QUEUE,
            )
        )
        with reachable():
            await self.jetstream.add_consumer(WORK_STREAM, _consumer(lane))

    async def close_lane(self, lane: str) -> None:
        with reachable(), suppress(NotFoundError):
            await self.jetstream.purge_stream(WORK_STREAM, subject=work_subject(lane))
            await self.jetstream.delete_consumer(WORK_STREAM, lane)

    async def lanes(self) -> list[str]:
        with reachable(), suppress(NotFoundError):
            return [info.name for info in await self.jetstream.consumers_info(WORK_STREAM)]
        return []

    async def lane_state(self, lane: str) -> LaneState | None:
        """None if the broker has no such lane."""
        with reachable(), suppress(NotFoundError):
            info = await self.jetstream.consumer_info(WORK_STREAM, lane)
            waiting = (info.num_pending or 0) + (info.num_ack_pending or 0)
            return LaneState(waiting, info.ack_floor.stream_seq if info.ack_floor else 0)
        return None

    async def send(self, lane: str, message: WorkMessage) -> int:
        """Returns the message's sequence number."""
        with reachable():
            sent = await self.faststream.publish(
                message, work_subject(lane), stream=WORK_STREAM, timeout=REQUEST_SECONDS
            )
        return sent.seq

    async def holds(self, sequence: int) -> bool:
        with reachable(), suppress(NotFoundError):
            await self.jetstream.get_msg(WORK_STREAM, sequence)
            return True
        return False

    @asynccontextmanager
    async def subscribed(self, lane: str, handler: Handler) -> AsyncIterator[Unsubscribe]:
        """Handlers run side by side, and acknowledge for themselves. Leaving cancels them."""
        subscriber = self.faststream.subscriber(
            work_subject(lane),
            queue=lane,
            stream=JStream(WORK_STREAM, declare=False),
            config=_consumer(lane),
            ack_policy=AckPolicy.MANUAL,
            no_reply=True,
            decoder=_decode,
        )
        handling: set[asyncio.Future[None]] = set()

        def ended(task: asyncio.Future[None]) -> None:
            handling.remove(task)
            if not task.cancelled() and (error := task.exception()):
                log.error("a message is left to be delivered again", cause=repr(error))

        @subscriber
        async def handle(message: WorkMessage | bytes) -> None:
            delivery = self.faststream.context.get_local("message")
            # faststream's own `max_workers` lets one message through in several rounds of the
            # event loop, and messages that start apart share no queries.
            task = asyncio.ensure_future(handler(message, delivery))
            handling.add(task)
            task.add_done_callback(ended)

        async def unsubscribe() -> None:
            subscription, subscriber.subscription = subscriber.subscription, None
            if subscription:
                await answer(subscription.unsubscribe)

        for left in reversed(range(_OPENINGS)):
            try:
                await self.open_lane(lane)
                with reachable():
                    await subscriber.start()
                break
            except UnavailableError:
                if not left:
                    raise
        try:
            yield unsubscribe
        finally:
            await unsubscribe()
            await subscriber.stop()
            for task in handling:
                task.cancel()
            await asyncio.gather(*handling, return_exceptions=True)


async def _decode(message: Any) -> WorkMessage | bytes:
    try:
        return WorkMessage.model_validate_json(message.body)
    except ValidationError:
        return bytes(message.body)


def _consumer(lane: str) -> api.ConsumerConfig:
    return api.ConsumerConfig(
        durable_name=lane,
        filter_subject=work_subject(lane),
        deliver_subject=f"cotton.deliver.{lane}",
        deliver_group=lane,
        ack_policy=api.AckPolicy.EXPLICIT,
        ack_wait=ACK_WAIT,
        max_ack_pending=-1,
    )


def _tls(settings: Settings) -> ssl.SSLContext | None:
    if settings.nats_tls_key and not settings.nats_tls_cert:
        raise InputError("COTTON_NATS_TLS_KEY needs COTTON_NATS_TLS_CERT")
    if not (settings.nats_tls_ca or settings.nats_tls_cert):
        return None
    setting = "COTTON_NATS_TLS_CA"
    try:
        tls = ssl.create_default_context(cafile=settings.nats_tls_ca)
        if settings.nats_tls_cert:
            setting = "COTTON_NATS_TLS_CERT or COTTON_NATS_TLS_KEY"
            # With no password, OpenSSL would wait for one at the terminal.
            tls.load_cert_chain(settings.nats_tls_cert, settings.nats_tls_key, password="")
    except OSError as error:
        raise InputError(f"{setting}: not a readable PEM file: {error.strerror}") from None
    return tls


def _security(settings: Settings) -> Any:
    from faststream.nats.security import NatsCredentials
    from faststream.security import BaseSecurity

    tls = _tls(settings)
    if not (path := settings.nats_credentials):
        return BaseSecurity(ssl_context=tls) if tls else None
    if not find_spec("nkeys"):
        raise InputError("COTTON_NATS_CREDENTIALS needs Cotton installed with its extra `nkeys`")
    try:
        # Given the path of a file with no JWT in it, the client would read for ever.
        return NatsCredentials.from_raw(path.read_text("utf-8"), ssl_context=tls)
    except (OSError, ValueError):
        raise InputError(f"COTTON_NATS_CREDENTIALS: {path} is no readable .creds file") from None


@asynccontextmanager
async def open_broker(settings: Settings) -> AsyncIterator[Broker]:
    """Fails if no server answers at first. After that it reconnects for ever."""
    if not settings.nats_url:
        raise UnavailableError("no broker is configured: set COTTON_NATS_URL")
    causes = ["no answer"]

    async def on_error(error: Exception) -> None:
        cause = str(error) or type(error).__name__
        if cause != causes[0]:
            log.info("broker error", cause=cause)
        causes[0] = cause

    broker = NatsBroker(
        [url.strip() for url in settings.nats_url.split(",")],
        name="cotton",
        error_cb=on_error,
        max_reconnect_attempts=-1,
        reconnect_time_wait=1,
        ping_interval=5,
        security=_security(settings),
        logger=None,
        # The decoder has validated a message already.
        apply_types=False,
        graceful_timeout=0.1,
    )
    try:
        client = await asyncio.wait_for(broker.connect(), CONNECT_SECONDS)
    except TimeoutError:
        raise UnavailableError(f"cannot reach the broker: {causes[0]}") from None
    except (nats.errors.Error, ValueError, OSError) as error:
        raise UnavailableError(f"cannot reach the broker: {error}") from None
    try:
        await broker.start()
        yield Broker(broker, client, settings.nats_replicas)
    finally:
        with suppress(nats.errors.Error, TimeoutError, OSError):
            await asyncio.wait_for(client.flush(), 1)
        with suppress(nats.errors.Error, TimeoutError, OSError):
            await asyncio.wait_for(client.close(), 1)
