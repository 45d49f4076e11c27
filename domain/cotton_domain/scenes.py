"""The scenes that share a call, and the lines around each that are sent as its context."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from cotton_contracts.tasks import Neighbour
from cotton_domain.job import Job

LONGEST_NEIGHBOUR = 1000

SceneKey = tuple[str, str | None]
Near = Mapping[int, Neighbour]
"""Lines of one scene, by their order in the file."""
Neighbours = Mapping[SceneKey, Near]


def key(job: Job) -> SceneKey:
    return job.file, job.scene


def by_scene(jobs: Iterable[Job]) -> dict[SceneKey, list[Job]]:
    found: dict[SceneKey, list[Job]] = {}
    for job in sorted(jobs, key=lambda job: (job.file, job.order)):
        found.setdefault(key(job), []).append(job)
    return found


def in_order(jobs: Iterable[Job]) -> list[Job]:
    """As a model should read them: one scene after another."""
    return [job for scene in by_scene(jobs).values() for job in scene]


def neighbour_orders(jobs: Sequence[Job], reach: int) -> list[int]:
    """For jobs of one scene: a few lines before and after them, and those that touch one.

    Later turns are scattered, so their neighbours would cost several times as much as they do
    themselves. A line that only mends its previous text has the one before it, and the mending of
    a word or two has none.
    """
    whole = [job for job in jobs if not job.run.mending]
    if not reach or not whole or any(job.run.bare for job in jobs):
        return []
    near = {job.order - 1 for job in whole}
    if new := [job.order for job in whole if not _has_previous(job)]:
        near.update(order + 1 for order in new)
        near.update(range(min(new) - reach, min(new)), range(max(new), max(new) + reach + 1))
    return sorted(order for order in near - {job.order for job in jobs} if order >= 0)


def _has_previous(job: Job) -> bool:
    earlier = job.run_turns[:-1] if job.run.stage == "judge" else job.run_turns
    return any(turn.made.text is not None for turn in earlier)


def around(jobs: Sequence[Job], near: Near) -> dict[str, Any]:
    """For jobs of one scene, in order: its other lines, under the keys of a task."""
    low, high = jobs[0].order, jobs[-1].order
    short = [item for item in sorted(near.items()) if len(item[1].source) <= LONGEST_NEIGHBOUR]
    return {
        "before": tuple(line for order, line in short if order < low),
        "between": tuple(line for order, line in short if low < order < high),
        "after": tuple(line for order, line in short if order > high),
    }
