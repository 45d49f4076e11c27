"""Reads a chat completion. Nothing in it is taken for granted: a 200 can hold anything."""

import json
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from cotton_adapters.model import failures
from cotton_adapters.model.failures import Failure
from cotton_contracts.values import Nanos, Usage
from cotton_domain.errors import InputError
from cotton_domain.money import from_usd

_MAX_TOKENS = 2**31 - 1
_ENDINGS = {
    "length": failures.CUT_OFF,
    "max_tokens": failures.CUT_OFF,
    "model_length": failures.TOO_LONG,
    "content_filter": failures.FILTERED,
    "safety": failures.FILTERED,
    "prohibited_content": failures.FILTERED,
    "recitation": failures.FILTERED,
    "refusal": failures.FILTERED,
    "error": failures.SERVER_ERROR,
    "abort": failures.SERVER_ERROR,
    "aborted": failures.SERVER_ERROR,
    "insufficient_system_resource": failures.SERVER_ERROR,
}
_THOUGHT = re.compile(r"<think(?:ing)?>\s*[^<\s]|[^>\s]\s*</think")
_SMALLEST_CONTEXT = 1024
_KEPT_TOKENS = 3
_USUAL_TOKEN, _LONGEST_TOKEN = 4.1, 6
"""Characters to a token, as the mean of a whole prompt."""
_RUN = re.compile(r"(.)\1+")
_NOT_AN_API = Failure("transport", "the reply is not a chat completion", ("base_url",))


def parse(content: bytes) -> Any:
    """The body as JSON, or else as text."""
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        return content.decode(errors="replace").strip()


def failure_in(body: object, headers: Mapping[str, str]) -> tuple[Failure, str] | None:
    """What went wrong although the status is 200, with the provider's words for it."""
    if body and isinstance(body, str):
        return _NOT_AN_API, body
    choice = _at(body, "choices", 0)
    if error := _at(body, "error") or _at(body, 0, "error") or _at(choice, "error"):
        code = str(_at(error, "code"))
        status = int(code) if len(code) == 3 and code.isdecimal() else 500
        return failures.classify(status, error, headers), failures.message_of(error)
    if refusal := _at(choice, "message", "refusal"):
        return failures.FILTERED, failures.message_of(refusal)
    ending = str(_at(choice, "finish_reason"))
    failure = _ENDINGS.get(ending.partition(":")[0].lower())
    return (failure, f"finish_reason {ending}") if failure else None


def content_of(body: object) -> str:
    content = _at(body, "choices", 0, "message", "content")
    if isinstance(content, list):
        texts = (_at(part, "text") for part in content if _at(part, "type") == "text")
        return "".join(text for text in texts if isinstance(text, str))
    return content if isinstance(content, str) else ""


def model_of(body: object) -> str:
    model = _at(body, "model")
    return model if isinstance(model, str) else ""


def usage_of(body: object) -> Usage | None:
    sent, written = _count(body, "prompt_tokens"), _count(body, "completion_tokens")
    total = _count(body, "total_tokens")
    # No request is empty, so a server that counts no input does not count at all.
    if not sent or (written is None and total is None):
        return None
    cached = _count(body, "prompt_tokens_details", "cached_tokens")
    return Usage(
        input_tokens=sent,
        # Gemini has thinking in the total alone.
        output_tokens=max(written or 0, (total or 0) - sent),
        cached_tokens=_count(body, "prompt_cache_hit_tokens") if cached is None else cached,
        reasoning_tokens=_count(body, "completion_tokens_details", "reasoning_tokens"),
        cache_write_tokens=_count(body, "prompt_tokens_details", "cache_write_tokens"),
    )


def tier_of(body: object) -> str | None:
    tier = _at(body, "service_tier")
    return tier if tier in ("flex", "priority") else None


def thinking_in(body: object, usage: Usage | None) -> int | None:
    """The tokens that the model spent on thinking. 0 if they are not counted, None if none."""
    content = content_of(body)
    if usage:
        apart = usage.output_tokens - (_count(body, "completion_tokens") or usage.output_tokens)
        if counted := usage.reasoning_tokens or apart:
            return counted
    choice = _at(body, "choices", 0)
    shown = _at(choice, "message", "reasoning") or _at(choice, "message", "reasoning_content")
    unseen = _at(choice, "finish_reason") == "length" and not content.strip()
    return 0 if shown or unseen or ("think" in content and _THOUGHT.search(content)) else None


def prompt_was_cut(body: object, prompt: str) -> bool:
    """Ollama drops the beginning of a prompt that does not fit, and only its count shows it."""
    counted = _count(body, "prompt_tokens") or 0
    if counted < _SMALLEST_CONTEXT - _KEPT_TOKENS:
        return False
    # It keeps the whole context or half of it, and a context is nearly always a power of two.
    if abs(counted - 2 ** round(math.log2(counted))) <= _KEPT_TOKENS and (
        _at(body, "system_fingerprint") == "fp_ollama" or len(prompt) > counted * _USUAL_TOKEN
    ):
        return True
    most = counted * _LONGEST_TOKEN
    return len(prompt) > most and len(_RUN.sub(r"\1", prompt)) > most


def reported_cost(body: object, headers: Mapping[str, str]) -> Nanos | None:
    """What OpenRouter or LiteLLM says that the call cost."""
    cost = _money(_at(body, "usage", "cost"))
    if cost is None:
        # LiteLLM says 0 of a model that it has no price for.
        return _money(headers.get("x-litellm-response-cost")) or None
    if _at(body, "usage", "is_byok"):
        # With the studio's own key behind OpenRouter, `cost` is only OpenRouter's fee.
        cost += _money(_at(body, "usage", "cost_details", "upstream_inference_cost")) or 0
    return cost


def _money(value: object) -> Nanos | None:
    if isinstance(value, str | int | float):
        with suppress(InputError):
            return from_usd(value)
    return None


def _count(body: object, *path: str) -> int | None:
    value = _at(body, "usage", *path)
    return int(value) if type(value) in (int, float) and 0 <= value <= _MAX_TOKENS else None


def _at(value: Any, *path: str | int) -> Any:
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value
