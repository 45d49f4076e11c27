"""What the workers need of a model, whatever stands behind it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

from pydantic import SecretStr

from cotton_contracts.values import Nanos, Outcome, Price, Usage

if TYPE_CHECKING:
    from cotton_adapters.model.dialect import Dialect

CALL_HEADER = "X-Cotton-Call"
"""The request header with the call's id in the log, to match it with a provider's records."""

Schema = dict[str, Any]


@dataclass(frozen=True)
class Endpoint:
    """One model at one provider, with the settings for its requests."""

    credential: str
    """The name under which this account is halted, paced and counted."""
    model: str
    base_url: str
    api_key: SecretStr | None = None
    api_key_file: str | None = None
    """Read for every call, so that a key can be replaced while services run."""
    price: Price | None = None
    token_cap_field: str = "auto"
    """`max_tokens`, `max_completion_tokens`, or `auto` to choose by the provider."""
    temperature: float | None = None
    json_mode: str = "auto"
    """`schema`, `object`, `off`, or `auto` for whichever the provider takes."""
    reasoning_effort: str | None = None
    """None: low where the model is known to take that. `default`: the provider's own."""
    service_tier: str | None = None
    reasoning_tokens: int | None = None
    """Room in the output cap for a model that thinks first. None: as the model shows."""
    max_output_tokens: int = 16_000
    timeout: float | None = None
    prompts_dir: str | None = None
    route: str = ""
    """What is parked if the provider refuses one of these settings."""
    setting_names: dict[str, str] = field(default_factory=dict)
    """The environment variable behind each of these fields, for messages."""

    @property
    def seconds(self) -> float:
        """The most that a call may take. On the flex tier it may first wait in a queue."""
        return self.timeout or (900.0 if self.service_tier == "flex" else 180.0)


@dataclass(frozen=True)
class Chat:
    """What a model is asked, in no provider's terms."""

    name: str
    system: str
    user: str
    reply_tokens: int
    """The most that a sound reply takes, without thinking."""
    schema: Callable[[bool], Schema]
    """The reply's JSON Schema, given whether the server runs on this machine."""
    pseudo: Callable[[], object]
    """The reply of the model `pseudo`."""


@dataclass(frozen=True)
class PreparedCall:
    """A request that is ready to be logged and then sent."""

    chat: Chat
    max_output_tokens: int
    price: Price | None
    reserve: Nanos | None
    """The most that the call can cost. None where the model has no price."""
    dialect: "Dialect | None" = None
    guessed: bool = False
    """Its cap has room to think, only because no reply has shown yet whether that is needed."""
    response_format: Schema | None = None


@dataclass(frozen=True)
class CallResult:
    outcome: Outcome
    content: str = ""
    """What the model wrote."""
    usage: Usage | None = None
    cost: Nanos | None = None
    """0 for a definite refusal. None where it is not known."""
    cost_reported: bool = False
    """The provider stated the cost itself."""
    in_doubt: bool = False
    """The provider may have billed the call, and did not say for how much."""
    latency_ms: int = 0
    http_status: int | None = None
    response_model: str | None = None
    service_tier: str | None = None
    retry_after: float | None = None
    unexplained: bool = False
    """Refused with no cause that Cotton knows: it may be a setting, or this call's text."""
    again: bool = False
    """Refused, but it may pass if it is sent again, so nothing is parked."""
    detail: str | None = None
    """The cause in a line, for a person: free of keys, and naming the setting if one is wrong."""


class Gateway(Protocol):
    endpoint: Endpoint

    def price(self) -> Price | None:
        """The price in force now."""

    def tier(self) -> str | None:
        """The service tier that is asked for, if the provider has a price for it."""

    def prepare(self, chat: Chat, *, roomy: bool = False, lean: bool = False) -> PreparedCall:
        """Makes no request. `roomy` raises the output cap, and `lean` keeps guesses out of it."""

    def is_current(self, call: PreparedCall) -> bool:
        """False if a reply has since shown a better way to ask."""

    async def open(self) -> object:
        """Do now what the first `send` would, so that a call is not logged long before it goes."""

    async def send(self, call: PreparedCall, call_id: str) -> CallResult:
        """Makes exactly one request. A failure is an outcome, never an exception."""

    def unreadable(self, result: CallResult) -> CallResult:
        """The result of a call whose content is not the JSON that was asked for."""

    async def close(self) -> None: ...
