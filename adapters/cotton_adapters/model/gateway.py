"""The gateway to any OpenAI-compatible chat API."""

import asyncio
import importlib
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic_core import to_json

from cotton_adapters.model import completion, failures
from cotton_adapters.model.address import parse_address
from cotton_adapters.model.caching import PromptCache
from cotton_adapters.model.calls import CallResult, Chat, Endpoint, Gateway, PreparedCall
from cotton_adapters.model.dialect import THINKING_ROOM, Dialect
from cotton_adapters.model.failures import Failure
from cotton_adapters.model.prices import find_tariff
from cotton_adapters.model.redact import redact
from cotton_contracts.values import Price, Usage

if TYPE_CHECKING:
    from cotton_adapters.model.wire import Wire

_CHAT_TEMPLATE_TOKENS = 256
"""What a server may put around the messages: role marks, a date, a preamble of its own."""
_KEY = re.compile(r"[ -~]*")


def open_gateway(endpoint: Endpoint) -> Gateway:
    """Makes no request. Raises `InputError` for an unusable base URL."""
    if endpoint.model == "pseudo":
        from cotton_adapters.model.pseudo import PseudoGateway

        return PseudoGateway(endpoint)
    return ChatGateway(endpoint)


class _UnusableKeyError(Exception):
    """There is no key that could be sent."""


class ChatGateway:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self._address = parse_address(endpoint.base_url, self._setting("base_url"))
        self._tariff = find_tariff(replace(endpoint, base_url=self._address.url))
        self._dialect = Dialect.of(endpoint, self._address.host)
        self._cache = PromptCache()
        self._wire: Wire | None = None
        self._opening = asyncio.Lock()

    def price(self) -> Price | None:
        return self._tariff.price() if self._tariff else None

    def tier(self) -> str | None:
        return self._dialect.priced_tier(self.endpoint.service_tier)

    def prepare(self, chat: Chat, *, roomy: bool = False, lean: bool = False) -> PreparedCall:
        dialect = self._dialect
        guessed = dialect.thinking is None and not lean
        cap = chat.reply_tokens + (THINKING_ROOM if guessed else dialect.thinking or 0)
        if roomy and not guessed:
            cap += max(cap, THINKING_ROOM // 2)
        cap = min(cap, dialect.ceiling)
        response_format = self._response_format(chat, dialect)
        reserve = None
        if self._tariff:
            # A token holds at least one byte, and providers bill a schema as input.
            sent = len((chat.system + chat.user).encode()) + len(to_json(response_format))
            most = Usage(input_tokens=sent + _CHAT_TEMPLATE_TOKENS, output_tokens=cap)
            tier = self.endpoint.service_tier
            reserve = self._tariff.worst_case(most, self.endpoint.seconds, tier)
        return PreparedCall(chat, cap, self.price(), reserve, dialect, guessed, response_format)

    def is_current(self, call: PreparedCall) -> bool:
        return call.dialect is self._dialect

    async def send(self, call: PreparedCall, call_id: str) -> CallResult:
        wire = self._wire or await self.open()
        from cotton_adapters.model.wire import NoReplyError

        try:
            key = self._key()
        except _UnusableKeyError as error:
            return CallResult("auth", cost=0, detail=str(error))
        started = time.monotonic()
        try:
            reply = await wire.post(self._body(call), key, call_id)
        except NoReplyError as error:
            result = _unbilled(self._failed(error.failure, error.words, key), in_doubt=error.sent)
        else:
            body = completion.parse(reply.content)
            result = self._read(call, reply.status_code, reply.headers, body, key)
        return replace(result, latency_ms=round((time.monotonic() - started) * 1000))

    def unreadable(self, result: CallResult) -> CallResult:
        key = ""
        with suppress(_UnusableKeyError):
            key = self._key()
        failure = Failure("unreadable", "the reply is not the JSON asked for", ("json_mode",))
        detail = self._failed(failure, result.content, key).detail
        return replace(result, outcome="unreadable", detail=detail)

    async def close(self) -> None:
        wire, self._wire = self._wire, None
        if wire:
            await wire.close()

    async def open(self) -> "Wire":
        """The SDK loads here, off the event loop: estimates never need it."""
        async with self._opening:
            if not self._wire:
                module = await asyncio.to_thread(importlib.import_module, f"{__package__}.wire")
                self._wire = module.Wire(self._address, self.endpoint.seconds)
            return self._wire

    def _key(self) -> str:
        endpoint = self.endpoint
        key = endpoint.api_key.get_secret_value() if endpoint.api_key else ""
        setting = self._setting("api_key")
        if endpoint.api_key_file:
            try:
                key = Path(endpoint.api_key_file).expanduser().read_text("utf-8-sig", "replace")
            except OSError as error:
                cause = f"the key file cannot be read ({error.strerror}); check {setting}"
                raise _UnusableKeyError(cause) from None
        if not _KEY.fullmatch(key := key.strip()):
            raise _UnusableKeyError(
                f"the key has a line break or a non-ASCII character; check {setting}"
            )
        return key

    def _body(self, call: PreparedCall) -> dict[str, Any]:
        dialect = call.dialect or self._dialect
        body = {
            "model": self.endpoint.model,
            **self._cache.fields(call.chat, dialect.marks),
            dialect.cap_field: call.max_output_tokens,
            "temperature": self.endpoint.temperature,
            "response_format": call.response_format,
            "service_tier": self.endpoint.service_tier,
            **dialect.effort_fields(),
        }
        return {name: value for name, value in body.items() if value is not None}

    def _response_format(self, chat: Chat, dialect: Dialect) -> dict[str, Any] | None:
        if dialect.json_mode == "schema":
            schema = chat.schema(self._address.is_loopback)
            named = {"name": chat.name, "strict": True, "schema": schema}
            return {"type": "json_schema", "json_schema": named}
        return {"type": "json_object"} if dialect.json_mode == "object" else None

    def _read(
        self, call: PreparedCall, status: int, headers: Mapping[str, str], body: object, key: str
    ) -> CallResult:
        if status >= 300:
            failure = failures.classify(status, body, headers)
            words = f"HTTP {status} {failures.message_of(body)}"
            in_doubt = failure.model_ran or not failures.is_refusal(status)
            result = _unbilled(self._refused(call, failure, words, key), in_doubt=in_doubt)
        else:
            found = completion.failure_in(body, headers)
            prompt = call.chat.system + call.chat.user
            if not self._dialect.provider and completion.prompt_was_cut(body, prompt):
                found = failures.PROMPT_CUT, ""
            result = self._refused(call, *found, key) if found else self._answered(body, key)
            result = self._billed(result, body, headers, key)
            if result.outcome in ("ok", "cut_off"):
                thinking = completion.thinking_in(body, result.usage)
                self._dialect = self._dialect.after_thinking(thinking)
            if result.usage and result.usage.cache_write_tokens:
                self._dialect = self._dialect.after_cache_write()
        if result.outcome == "ok":
            return replace(result, http_status=status)
        said = body if status >= 300 else None
        wait = failures.retry_after(headers, said, datetime.now(UTC))
        return replace(result, http_status=status, retry_after=wait)

    def _refused(self, call: PreparedCall, failure: Failure, words: str, key: str) -> CallResult:
        """If what was refused is Cotton's own choice, the next call makes another."""
        known, other = self._dialect, None
        named = failure.settings[0] if failure.outcome == "config" else ""
        sent = {
            "temperature": self.endpoint.temperature is not None,
            "service_tier": self.endpoint.service_tier,
            "reasoning_effort": call.dialect and call.dialect.effort,
            "cache": call.dialect and call.dialect.marks,
        }
        if not sent.get(named, True):
            # The word came from elsewhere, such as a line that the provider quotes.
            failure = failures.UNEXPLAINED
        if call.guessed and (failure is failures.TOO_LONG or failure.unexplained):
            # Some servers count the output cap against the context.
            other = known.after_thinking(None)
        elif call.dialect:
            other = known.after_refusal(named, call.dialect, call.max_output_tokens)
        if other is None:
            return replace(self._failed(failure, words, key), unexplained=failure.unexplained)
        self._dialect = other
        mended = Failure("config", f"{failure.cause}, so Cotton asks in another way")
        return replace(self._failed(mended, words, key), again=True)

    def _answered(self, body: object, key: str) -> CallResult:
        content = completion.content_of(body)
        if not content.strip():
            return self._failed(Failure("unreadable", "the reply is empty"), "", key)
        return CallResult("ok", content)

    def _billed(
        self, result: CallResult, body: object, headers: Mapping[str, str], key: str
    ) -> CallResult:
        usage = completion.usage_of(body)
        cost = reported = completion.reported_cost(body, headers)
        if reported is None and usage and self._tariff:
            cost = self._tariff.cost(usage, self._dialect.priced_tier(completion.tier_of(body)))
        model = completion.model_of(body)
        if model != self.endpoint.model:
            model = redact(model, [key, *self._address.secrets])
        return replace(
            result,
            usage=usage,
            cost=cost,
            cost_reported=reported is not None,
            in_doubt=usage is None and reported is None,
            response_model=model or None,
            service_tier=completion.tier_of(body),
        )

    def _failed(self, failure: Failure, words: str, key: str) -> CallResult:
        detail = failure.cause
        if failure.outcome == "auth" and not key:
            detail = "the provider wants a key, and none is set"
        if said := redact(words, [key, *self._address.secrets]):
            detail += f" ({said})"
        if failure.settings:
            detail += f"; check {' and '.join(map(self._setting, failure.settings))}"
        return CallResult(failure.outcome, detail=detail)

    def _setting(self, field: str) -> str:
        names = self.endpoint.setting_names
        if field == "api_key" and self.endpoint.api_key_file:
            field = "api_key_file"
        return names.get(field, f"the {field} setting")


def _unbilled(result: CallResult, *, in_doubt: bool) -> CallResult:
    return replace(result, cost=None if in_doubt else 0, in_doubt=in_doubt)
