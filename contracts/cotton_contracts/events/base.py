"""What every event has, and the names under which events are stored."""

from collections.abc import Iterable
from datetime import UTC, datetime
from functools import partial
from typing import Any, ClassVar

from pydantic import Field

from cotton_contracts.values import Value

TYPES: dict[str, type["Event"]] = {}
"""Every event class, by topic. Those of earlier versions are here too."""


now = partial(datetime.now, UTC)


class Event(Value):
    """A fact in the log. A field at its default is not stored, so a default never changes."""

    schema_version: ClassVar[int] = 1
    topic: ClassVar[str]
    """The stored name, such as `TurnGenerated.v1`."""

    time: datetime = Field(default_factory=now)

    def __init_subclass__(cls, *, abstract: bool = False, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if not abstract:
            cls.topic = f"{cls.__name__}.v{cls.schema_version}"
            TYPES[cls.topic] = cls

    def upcast(self) -> "Event":
        """An earlier version's class overrides this, and returns the next version's event."""
        return self


def encode(event: Event) -> bytes:
    return event.__pydantic_serializer__.to_json(event, exclude_defaults=True)


def decode(topic: str, state: bytes | str) -> Event:
    return latest(TYPES[topic].__pydantic_validator__.validate_json(state))


def latest(event: Event) -> Event:
    """In its latest shape, with the time that it was stored with."""
    later = event.upcast()
    return event if later is event else latest(later.model_copy(update={"time": event.time}))


def with_earlier(topics: Iterable[str]) -> list[str]:
    """Every stored name of these events."""
    names = {topic.partition(".")[0] for topic in topics}
    return [topic for topic, kind in TYPES.items() if kind.__name__ in names]
