"""An audit by replay, against only reading the log."""

from functools import cache
from multiprocessing import get_context
from pathlib import Path

from benchmarks import audit
from benchmarks.rig import release
from benchmarks.rig.processes import ROOT
from benchmarks.rows import Check, Result

_SAME_MEGABYTES = 1


def run(quick: bool) -> Result:
    figures = dict(_measure(quick, ROOT))
    ratio = figures["audit_to_reading"]
    tenth, whole = figures["peak_heap_mb_at_a_tenth"], figures["peak_heap_mb"]
    checks = [
        Check(
            f"Audit by replay of {figures['events']:,} events",
            "within 3 times only reading them",
            f"{ratio:.2f} times: {figures['audit_seconds']:.1f} s",
            ratio <= 3,
        ),
        Check(
            "The same, peak heap for a tenth of the log and for all",
            f"constant, within {_SAME_MEGABYTES} MB",
            f"{tenth} MB, then {whole} MB",
            whole <= tenth + _SAME_MEGABYTES,
        ),
    ]
    return Result(checks, figures)


def times(quick: bool, tree: Path) -> dict[str, float]:
    return {"s for the audit": _measure(quick, tree)["audit_seconds"]}


@cache
def _measure(quick: bool, tree: Path) -> dict[str, float]:
    if tree != ROOT:
        return release.figures(tree, "audit", quick)
    # In a new process, as the other side is: this one holds the figures of earlier rows.
    with get_context("spawn").Pool(1) as fresh:
        return fresh.apply(audit.run, [20_000 if quick else 1_000_000])
