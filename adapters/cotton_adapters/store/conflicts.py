"""Deciding again when a stream has moved on between a read and a commit."""

import random
import time
from collections.abc import Callable
from typing import TypeVar

from cotton_domain.errors import ConflictError

CHANGED = "it was changed by someone else at the same time; try again"

T = TypeVar("T")


def retrying(attempt: Callable[[], T], tries: int = 20) -> T:
    """`attempt` reads, decides and commits, and raises ConflictError if it came too late."""
    for tried in range(tries - 1):
        try:
            return attempt()
        except ConflictError:
            time.sleep(random.uniform(0, 0.002 * tried))
    return attempt()
