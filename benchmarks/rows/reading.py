"""What the read-through adds to a real campaign's traffic, and how it grows with a script."""

import os
import random
import resource
import time
from collections import Counter
from dataclasses import dataclass, field
from multiprocessing import get_context
from pathlib import Path

import psutil
from pydantic_core import from_json, to_json

from benchmarks.rig import release, script
from benchmarks.rig.command import CONCURRENCY
from benchmarks.rig.processes import ROOT, RunError, scratch
from benchmarks.rows import Check, Result
from cotton_adapters.scripted import Request, ScriptedProvider
from cotton_adapters.scripted.replies import default_naming, default_reading, default_translation
from cotton_adapters.scripted.request_log import Json
from cotton_application.calls.kinds import KINDS
from cotton_contracts.reading import NameTask, Notes, ReadTask
from cotton_contracts.values import Term
from cotton_domain.briefing import Briefing
from cotton_domain.glossary import Glossary
from cotton_domain.reading import script as reading
from cotton_domain.reading.departures import Checker, Written
from cotton_domain.reading.findings import believed
from cotton_domain.reading.naming import Naming, with_targets

_CAMPAIGN = "gettext-po/wesnoth-utbs/wesnoth-utbs.pot"
_MOST_ADDED = 0.15
_MOST_GROWTH = 13
_BATCH = 20


def run(quick: bool) -> Result:
    results = [traffic(), growth(20_000 if quick else 200_000)]
    checks = [check for result in results for check in result.checks]
    return Result(checks, results[0].figures | results[1].figures)


@dataclass(kw_only=True, eq=False)
class _Counting(ScriptedProvider):
    """A translation is as long as its source. Every capitalised phrase is reported as a name."""

    characters: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self.translate = lambda task, line: default_translation({**task, "glossary": ()}, line)
        self.read = _reading

    def _content(self, request: Request) -> str:
        reply = super()._content(request)
        sent = sum(len(message["content"]) for message in request.body["messages"])
        self.characters[request.stage or ""] += sent + len(reply)
        return reply


def _reading(task: Json) -> Json:
    found = default_reading(task)
    for card in found["characters"]:
        card.update(gender="female", voice="grave, plain and wary")
    account = "A fantasy war story of elves who cross a desert. Its tone is grave and heroic."
    return found | ({"game": account} if task.get("describe") else {})


def traffic() -> Result:
    campaign = Path(os.environ.get("COTTON_CORPUS", "")).absolute() / _CAMPAIGN
    if not campaign.is_file():
        return Result([Check("Traffic", "", "skipped: COTTON_CORPUS is not set", None)], {})
    words = ["translate", campaign, "--to", "de,fr,ru", "--out", "out"]

    def characters(read_through: int, runs: int) -> tuple[Counter[str], list[int]]:
        settings = {"model": "scripted", "price": "1,2", "read_through": read_through}
        calls = []
        with scratch() as folder, _Counting(keep_bodies=False) as model:
            for _ in range(runs):
                with release.cotton(ROOT, words, folder, model, **settings) as process:
                    if process.popen.wait() not in (0, 3):
                        raise RunError(process.log.read_text()[-2000:])
                calls.append(len(model.books.requests) - sum(calls))
        return model.characters, calls

    (without, plain), (ours, calls) = characters(0, 1), characters(1, 2)
    own, whole = ours["read"] + ours["name"], ours.total() - without.total()
    checks = [
        Check(
            f"Characters that {what} to Wesnoth's campaign in three locales",
            f"at most {_MOST_ADDED:.0%}",
            f"{added / without.total():.1%}",
            added <= _MOST_ADDED * without.total(),
        )
        for what, added in (("its own calls add", own), ("it adds in all", whole))
    ]
    checks.append(Check("Calls of a second run", "0", str(calls[1]), not calls[1]))
    return Result(checks, {"without": dict(without), "with": dict(ours), "calls": plain + calls})


def growth(lines: int) -> Result:
    with get_context("spawn").Pool(1, maxtasksperchild=1) as fresh:
        (small, least), (large, most) = fresh.map(_measure, (lines // 10, lines), chunksize=1)
    checks = [
        Check(
            f"The read-through's {what} for {lines:,} lines, against a tenth of them",
            f"at most {_MOST_GROWTH} times",
            f"{high / low:.1f} times ({low:.1f} {unit}, {high:.1f} {unit})",
            high <= _MOST_GROWTH * low,
        )
        for what, low, high, unit in (
            ("CPU", small, large, "s"),
            ("memory", least, most, "MB"),
        )
    ]
    return Result(checks, {"cpu_s": [small, large], "peak_mb": [least, most]})


def _measure(lines: int) -> tuple[float, float]:
    """CPU seconds, and the megabytes by which the process grew, the script included."""
    before = psutil.Process().memory_info().rss
    rows, began = _rows(lines), time.process_time()
    _read_through(rows)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    return time.process_time() - began, (peak - before) / 1e6


def _rows(lines: int) -> dict[str, reading.Row]:
    """Every third line has a name, and there is a new name for every twenty lines."""
    chance = random.Random(lines)
    words = ("".join(chance.choices("bdgklmnraeiou", k=7)).title() for _ in range(lines // 20))
    names = [f"{word} {chance.choice(['Blade', 'Keep', 'Guild'])}" for word in words]
    rows = (
        reading.Row(
            n.key,
            f"{n.text[:-1]} at {chance.choice(names)}." if at % 3 == 0 else n.text,
            n.speaker,
            None,
            n.scene,
        )
        for at, n in enumerate(script.dialogue(lines, seed=lines))
    )
    return {row.segment: row for row in rows}


def _answer(task: ReadTask | NameTask) -> Notes:
    asked = from_json(task.model_dump_json(exclude_defaults=True))
    reply = (_reading if task.task == "read" else default_naming)(asked)
    return KINDS[task.task].parse(task, to_json(reply).decode())


def _read_through(rows: dict[str, reading.Row]) -> None:
    """Every stage for one locale, with no database and no translator."""
    replies = [
        ([row.segment for row in part], _answer(reading.read_task(part, "en", describe=False)))
        for part in reading.parts(rows.values(), _BATCH, CONCURRENCY)
    ]
    found = believed(replies, rows, (), "en")
    terms = [Term(spellings={"en": (term.source,)}, draft=True) for term in found.terms]
    mentions = reading.Mentions(rows.values(), (term.source for term in found.terms), "en")
    pairs = reading.conversations(rows.values(), found.addressees)
    naming = Naming("en", "de", Briefing(Glossary(terms)), mentions, pairs, {}, {})
    targets = {
        source: {"de": target}
        for part in naming.parts((), _BATCH)
        for source, target in naming.targets(part, _answer(naming.task(part)))
    }
    checker = Checker(Briefing(Glossary(with_targets(terms, targets, "en"))), "en", "de")
    for row in rows.values():
        line = Written("", row.segment, row.source, row.source, row.speaker, None, True)
        if not targets or any(checker.faults(line)):
            raise RunError("the read-through did not settle the script's names")
