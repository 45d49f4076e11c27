"""The call that judges translations."""

import math
from pathlib import Path
from typing import Any

from cotton_adapters.model.calls import Schema
from cotton_adapters.model.redact import storable
from cotton_application.calls import tokens
from cotton_application.calls.kind import Kind
from cotton_application.calls.replies import Entry, read_lines
from cotton_application.calls.schemas import STRING, lines_of, object_of
from cotton_contracts.tasks import Assessment, Task, TaskLine
from cotton_contracts.values import Issue
from cotton_domain.rules import DIMENSIONS

MAX_ISSUES = 20
_MAX_REMARK = 1000
_MAX_MARKS = 32
_MAX_MARK_LENGTH = 64
_SEVERITIES = ("critical", "major", "minor")
_MILD = {"minor", "low", "trivial", "neutral", "info", "nit", "suggestion", "none"}
_NO_ISSUE = {"", "none", "n/a", "no issues"}

_GATES = ("glossary", "meaning")
_ASKED = {*_GATES, *DIMENSIONS}
_ISSUE: Schema = {
    "quote": STRING,
    # Before the severity, so that a model weighs a fault once it has put it into words.
    "comment": STRING,
    "severity": {"type": "string", "enum": ["minor", "major", "critical"]},
}
_SCORE: Schema = {"type": "integer", "enum": list(range(11))}
_ASSESSMENT: Schema = {
    "issues": {"type": "array", "items": object_of(_ISSUE)},
    "gates": object_of({gate: {"type": "boolean"} for gate in _GATES}),
    "scores": object_of(dict.fromkeys(DIMENSIONS, _SCORE)),
}
_PASS = {"gates": dict.fromkeys(_GATES, True), "scores": dict.fromkeys(DIMENSIONS, 10)}


def _assessment(line: TaskLine, entry: Entry) -> Assessment | None:
    listed = entry.get("issues")
    issues = filter(None, map(_issue, listed if isinstance(listed, list) else [listed]))
    worst_first = sorted(issues, key=lambda issue: _SEVERITIES.index(issue.severity))
    found = Assessment(
        issues=tuple(worst_first[:MAX_ISSUES]),
        gates=_marks(entry.get("gates")),
        scores=_marks(entry.get("scores")),
    )
    return found if found.issues or found.gates or found.scores else None


def _issue(written: object) -> Issue | None:
    """An issue whose severity cannot be read counts as major."""
    if not written or (isinstance(written, str) and written.strip(" .").lower() in _NO_ISSUE):
        return None
    given = written if isinstance(written, dict) else {"comment": written}
    fields = {key.lower(): _remark(value) for key, value in given.items() if value}
    if not fields:
        return None
    label = fields.pop("severity", "").strip().lower()
    return Issue(
        severity="critical" if label == "critical" else "minor" if label in _MILD else "major",
        quote=fields.pop("quote", ""),
        comment=fields.get("comment") or storable("; ".join(fields.values()), _MAX_REMARK),
    )


def _remark(value: object) -> str:
    return storable(str(value), _MAX_REMARK)


def _marks(written: object) -> dict[str, Any]:
    """Gates or scores as written, with None for a value that could not be stored."""
    if not isinstance(written, dict):
        return {}
    first = list(written.items())[:_MAX_MARKS]
    return {
        name if name in _ASKED else storable(name, _MAX_MARK_LENGTH): _mark(value)
        for name, value in first
    }


def _mark(value: object) -> object:
    if isinstance(value, int):
        return value if value.bit_length() < 32 else None
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return storable(value, _MAX_MARK_LENGTH) if isinstance(value, str) else None


def _schema(task: Task, exact: bool) -> Schema:
    return lines_of(task.lines, _held_to_its_text if exact else lambda line: _ASSESSMENT, exact)


def _held_to_its_text(line: TaskLine) -> Schema:
    """Left free, a small model quotes the source, and writes on until it is cut off."""
    texts = list(line.forms.values()) if isinstance(line.forms, dict) else [line.text or ""]
    quotes = dict.fromkeys([*texts, *" ".join(texts).split()])
    held = {"quote": {**STRING, "enum": list(quotes)}, "comment": {**STRING, "maxLength": 200}}
    issue = object_of(_ISSUE | held)
    return _ASSESSMENT | {"issues": {"type": "array", "items": issue, "maxItems": 3}}


def _cap(task: Task) -> int:
    rate = tokens.rates(task.target_locale).cap
    return tokens.cap(
        160 + len(line.id) + tokens.source_size(line) * rate / 2 for line in task.lines
    )


JUDGE = Kind[Task, dict[str, Assessment]](
    name="judge",
    prompt=Path(__file__).with_suffix(".md"),
    schema=_schema,
    parse=lambda task, content: read_lines(task.lines, content, _assessment),
    cap=_cap,
    estimate=lambda task: (35 * len(task.lines), 110 * len(task.lines)),
    pseudo=lambda task: {"lines": [{"id": line.id, **_PASS} for line in task.lines]},
)
