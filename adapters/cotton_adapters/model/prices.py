"""What a model's tokens cost: as the settings say, or else as genai-prices lists."""

import math
import re
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING, Protocol

from cotton_adapters.model.calls import Endpoint
from cotton_contracts.values import Nanos, Price, Usage
from cotton_domain.money import NANOS_PER_USD, cost_of, from_usd

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, TieredPrices


_FLEX = Decimal("0.5")
_REGIONAL = re.compile(r"^https://[a-z]+\.api\.openai\.com(?=[:/]|$)")
_REGIONAL_UPLIFT = Decimal("1.1")
_UPLIFTED = re.compile(r"gpt-(?:5\.[4-9]|[6-9])")
_ALIASES = {"mistral-large-latest": "mistral-large-4"}
"""Names that the list still prices as a retired model."""


class Tariff(Protocol):
    def price(self) -> Price:
        """At the standard tier."""

    def cost(self, usage: Usage, tier: str | None = None) -> Nanos: ...

    def worst_case(self, most: Usage, seconds: float, tier: str | None = None) -> Nanos:
        """The most that so many tokens can cost, in a call that ends within so many seconds.

        A provider may serve it at the standard tier, whichever was asked for.
        """


def find_tariff(endpoint: Endpoint) -> Tariff | None:
    if endpoint.price:
        return _Fixed(endpoint.price)
    # Only hosted providers are listed, and loading the list takes most of a second.
    if not endpoint.base_url.startswith("https://"):
        return None
    return _look_up(endpoint.base_url, endpoint.model)


def listed_price(name: str) -> Price | None:
    """Today's price of `MODEL` at its maker, or of `PROVIDER/MODEL`."""
    provider, slash, model = name.partition("/")
    tariff = _look_up(None, model, provider) if slash else _look_up(None, name)
    return tariff.price() if tariff else None


class _Fixed:
    def __init__(self, price: Price) -> None:
        self._price = price

    def price(self) -> Price:
        return self._price

    def cost(self, usage: Usage, tier: str | None = None) -> Nanos:
        return cost_of(usage, self._price, tier)

    def worst_case(self, most: Usage, seconds: float, tier: str | None = None) -> Nanos:
        return max(map(self.cost, _ways_to_bill(most)))


class _Listed:
    """A price that may depend on the date, the hour and the size of the prompt."""

    def __init__(self, model: "ModelInfo", uplift: Decimal) -> None:
        self._model = model
        self._uplift = uplift

    def price(self) -> Price:
        listed = self._model.get_prices(datetime.now(UTC))
        return Price(
            input=self._rate(listed.input_mtok) or 0,
            output=self._rate(listed.output_mtok) or 0,
            cached_input=self._rate(listed.cache_read_mtok),
            origin="genai-prices",
        )

    def cost(self, usage: Usage, tier: str | None = None) -> Nanos:
        return self._cost_at(datetime.now(UTC), usage, tier)

    def worst_case(self, most: Usage, seconds: float, tier: str | None = None) -> Nanos:
        now = datetime.now(UTC)
        return max(
            self._cost_at(moment, usage, "priority" if tier == "priority" else None)
            for moment in (now, now + timedelta(seconds=seconds))
            for usage in _ways_to_bill(most)
        )

    def _cost_at(self, moment: datetime, usage: Usage, tier: str | None) -> Nanos:
        import genai_prices

        cache_reads = min(usage.cached_tokens or 0, usage.input_tokens)
        counts = genai_prices.Usage(
            input_tokens=usage.input_tokens,
            output_tokens=usage.output_tokens,
            cache_read_tokens=cache_reads,
            cache_write_tokens=min(usage.cache_write_tokens or 0, usage.input_tokens - cache_reads),
        )
        rates = self._model.get_prices(moment, {"service_tier": tier} if tier else None)
        dollars = rates.calc_price(counts)["total_price"] * self._uplift
        if tier == "flex" and rates.output_mtok == self._model.get_prices(moment).output_mtok:
            # The list has no flex rates for Gemini.
            dollars *= _FLEX
        return math.ceil(dollars * NANOS_PER_USD)

    def _rate(self, rate: "Decimal | TieredPrices | None") -> Nanos | None:
        if rate is None:
            return None
        return from_usd((rate if isinstance(rate, Decimal) else rate.base) * self._uplift)


def _ways_to_bill(most: Usage) -> list[Usage]:
    parts = ("cached_tokens", "cache_write_tokens")
    return [most, *(most.model_copy(update={part: most.input_tokens}) for part in parts)]


@cache
def _look_up(base_url: str | None, model: str, provider: str | None = None) -> Tariff | None:
    from genai_prices.data_snapshot import get_snapshot

    name, uplift = _ALIASES.get(model, model.removeprefix("models/")), Decimal(1)
    if base_url and _REGIONAL.match(base_url):
        base_url = _REGIONAL.sub("https://api.openai.com", base_url)
        uplift = _REGIONAL_UPLIFT if _UPLIFTED.match(name) else uplift
    try:
        _, info = get_snapshot().find_provider_model(name, None, provider, base_url)
    except LookupError:
        return None
    tariff = _Listed(info, uplift)
    # An entry with no figures is a free model only if it says so: a router has none either.
    return tariff if tariff.price().output or model.endswith(":free") else None
