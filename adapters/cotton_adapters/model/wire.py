"""One HTTP request through the openai SDK. Importing this module takes about a second."""

import asyncio
import ssl
from collections.abc import AsyncIterator, Iterator
from typing import Any

import aiohttp
import httpx2
import openai
from pydantic_core import to_json

from cotton_adapters.model.address import BaseUrl
from cotton_adapters.model.calls import CALL_HEADER
from cotton_adapters.model.failures import Failure

MAX_REPLY_BYTES = 4 * 1024 * 1024
_CONNECT_SECONDS = 10.0
# Under the 5 s after which llama.cpp and uvicorn hang up: a request that meets a closing
# connection would be in doubt.
_KEEP_ALIVE_SECONDS = 4.0
# The SDK's account of this machine. Merging headers is much of the work of a call.
_UNSENT_HEADERS: dict[str, Any] = {
    f"X-Stainless-{name}": openai.omit
    for name in ("Lang", "Package-Version", "OS", "Arch", "Runtime", "Runtime-Version", "Async")
}
_NEVER_SENT = (
    aiohttp.ClientConnectorError,
    aiohttp.ConnectionTimeoutError,
    aiohttp.ClientHttpProxyError,
)


class NoReplyError(Exception):
    """The request ended without a whole HTTP reply."""

    def __init__(self, failure: Failure, words: str = "", *, sent: bool) -> None:
        super().__init__(failure.cause)
        self.failure = failure
        self.words = words
        self.sent = sent


class Wire:
    def __init__(self, address: BaseUrl, seconds: float) -> None:
        self._address = address
        self._seconds = seconds
        # Loading the trusted certificates is slow, and plain HTTP on loopback meets none.
        plain = address.is_loopback and address.url.startswith("http:")
        # For each option that a request leaves out, the SDK makes a deep copy of its default.
        self._options: openai.RequestOptions = {
            "max_retries": 0,
            "timeout": httpx2.Timeout(None, connect=min(_CONNECT_SECONDS, seconds / 2)),
            "security": {"bearer_auth": True},
        }
        self._client = openai.AsyncOpenAI(
            base_url=address.url,
            api_key="given with each request",
            max_retries=0,
            default_query=address.query,
            # Uncompressed, so that the size limit is one on memory.
            default_headers={"Accept-Encoding": "identity", **_UNSENT_HEADERS},
            http_client=openai.DefaultAioHttpClient(
                auth=address.login,
                # To aiohttp 0 is no limit. The ledger counts the calls in flight.
                limits=httpx2.Limits(max_connections=0, keepalive_expiry=_KEEP_ALIVE_SECONDS),
                verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if plain else True,
                follow_redirects=False,
                trust_env=not address.is_loopback,
                event_hooks={"response": [_limit_size]},
            ),
        )

    async def post(self, body: dict[str, Any], key: str, call_id: str) -> httpx2.Response:
        """The reply, whatever its status. `post` skips the SDK's transforms and reply models."""
        headers = {"Authorization": f"Bearer {key or 'none'}", CALL_HEADER: call_id}
        try:
            # The SDK's timeout is for each read, and a queued reply trickles blank lines.
            async with asyncio.timeout(self._seconds):
                return await self._client.post(
                    f"{self._address.url}/chat/completions",
                    cast_to=httpx2.Response,
                    content=to_json(body),
                    options={**self._options, "headers": headers, "idempotency_key": call_id},
                )
        except openai.APIStatusError as error:
            return error.response
        except Exception as error:
            # The transport lets some of aiohttp's errors through unwrapped.
            raise self._explain(error) from None

    async def close(self) -> None:
        await self._client.close()

    def _explain(self, error: BaseException) -> NoReplyError:
        url = self._address.url
        causes = list(_causes(error))
        for cause in causes:
            if isinstance(cause, NoReplyError):
                return cause
            if isinstance(cause, aiohttp.ClientConnectorCertificateError | aiohttp.InvalidURL):
                failure = Failure("config", f"{url} cannot be used", ("base_url",))
                return NoReplyError(failure, str(cause), sent=False)
            if isinstance(cause, _NEVER_SENT):
                failure = Failure("transport", f"cannot connect to {url}", ("base_url",))
                return NoReplyError(failure, str(causes[-1]), sent=False)
        if isinstance(error, TimeoutError):
            failure = Failure("transport", f"no reply within {self._seconds:g} s", ("timeout",))
            return NoReplyError(failure, sent=True)
        failure = Failure("transport", f"the connection to {url} broke")
        return NoReplyError(failure, str(causes[-1]), sent=True)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__


class _Limited(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            size += len(chunk)
            if size > MAX_REPLY_BYTES:
                failure = Failure("unreadable", f"the reply is over {MAX_REPLY_BYTES >> 20} MiB")
                raise NoReplyError(failure, sent=True)
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


async def _limit_size(response: httpx2.Response) -> None:
    assert isinstance(response.stream, httpx2.AsyncByteStream)
    response.stream = _Limited(response.stream)
