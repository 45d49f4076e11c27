"""Every job with its text and status: what review tools and exports read."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from pydantic_core import to_json

from cotton_adapters.store import Cursor, Store
from cotton_contracts.events import jobs as events
from cotton_contracts.tasks import Neighbour
from cotton_contracts.values import Status
from cotton_domain.job import Job
from cotton_projections import search_index
from cotton_projections.projection import Page, Projection, upsert

_SCHEMA = """
CREATE TABLE views.jobs (
    id text COLLATE "C" PRIMARY KEY,
    project text COLLATE "C" NOT NULL,
    file text COLLATE "C" NOT NULL,
    locale text COLLATE "C" NOT NULL,
    ord integer NOT NULL,
    segment text NOT NULL,
    key text NOT NULL,
    role text NOT NULL,
    scene text,
    speaker text,
    addressee text,
    source text NOT NULL,
    status text NOT NULL,
    reason text,
    detail text,
    text jsonb,
    score double precision,
    author text,
    revision integer NOT NULL,
    version integer NOT NULL, -- of the job's last event that bears on this row
    urgency integer NOT NULL, -- the queue's order: by status, then by score
    search text COLLATE "C" NOT NULL
);
CREATE INDEX ON views.jobs (project, locale, file, ord);
CREATE INDEX ON views.jobs (project, urgency, locale, file, ord);

-- Narrow, to be scanned. A scan unpacks a row up to the last column that it tests.
CREATE TABLE views.job_grams (
    urgency integer NOT NULL,
    grams bytea NOT NULL,
    project text COLLATE "C" NOT NULL,
    locale text COLLATE "C" NOT NULL,
    file text COLLATE "C" NOT NULL,
    id text COLLATE "C" PRIMARY KEY,
    ord integer NOT NULL,
    version integer NOT NULL
);
CREATE INDEX ON views.job_grams (project);
"""

_UNSEEN = {events.JobEntered, events.JobReleased, events.TurnGenerated, events.VerdictRecorded}
"""Steps within a run, which change no column here."""
_WORST_FIRST = ("needs_review", "needs_credential", "translated", "draft", "approved")
_IN_BOTH = ("urgency", "project", "locale", "file", "id", "ord", "version")
SCORE_STEPS = 2000


def urgencies(status: Status) -> range:
    start = _WORST_FIRST.index(status) * SCORE_STEPS
    return range(start, start + SCORE_STEPS)


def score_step(score: float | None) -> int:
    """A place among a status's urgencies: no score first, then each hundredth of a point."""
    return 0 if score is None else 1 + round(score * 100)


def _search(job: Job) -> str:
    line = job.line
    texts = [job.text] if isinstance(job.text, str) else (job.text or {}).values()
    # In some formats the key is the source, or holds it.
    source = None if line.source in job.key else line.source
    return search_index.searchable(
        "\n".join(filter(None, (job.key, source, line.source_plural, *texts)))
    )


def _row(job: Job, version: int) -> dict[str, Any]:
    return {
        "id": job.id,
        "project": job.project,
        "file": job.file,
        "locale": job.locale,
        "ord": job.order,
        "segment": job.segment,
        "key": job.key,
        "role": job.role,
        "scene": job.scene,
        "speaker": job.line.speaker,
        "addressee": job.addressee,
        "source": job.line.source,
        "status": job.status,
        "reason": job.reason,
        "detail": job.detail,
        "text": job.text,
        "score": job.score,
        "author": job.author,
        "revision": job.revision,
        "version": version,
        "urgency": urgencies(job.status)[score_step(job.score)],
        "search": _search(job),
    }


def _narrow(row: dict[str, Any]) -> dict[str, Any]:
    narrow = {name: row[name] for name in _IN_BOTH}
    narrow["grams"] = _grams(row["search"], row["scene"], row["speaker"], row["reason"])
    return narrow


@lru_cache(4096)
def _grams(search: str, scene: str | None, speaker: str | None, reason: str | None) -> str:
    """A line's new jobs have the same in every locale."""
    bits = search_index.signature(search, scene=scene, speaker=speaker, reason=reason)
    return f"\\x{bits.to_bytes(search_index.BITS // 8, 'little').hex()}"


def _apply(cursor: Cursor, page: Page) -> None:
    rows = []
    for change in page.changes:
        for later, event in enumerate(reversed(change.events)):
            if type(event) not in _UNSEEN:
                rows.append(_row(change.job, change.job.version - later))
                break
    _write(cursor, rows)


def _write(cursor: Cursor, rows: Sequence[dict[str, Any]]) -> None:
    for table, new in (("jobs", rows), ("job_grams", map(_narrow, rows))):
        upsert(cursor, table, "id", new, keep=["id"], only=f"excluded.version > {table}.version")


PROJECTION = Projection(_SCHEMA, _apply)


def show_now(store: Store, jobs: Sequence[Job]) -> None:
    """Write jobs that a person has just changed, as the runner would once it got to them."""
    with store.database.cursor() as cursor:
        # One row a transaction, so that this cannot deadlock with the runner.
        for job in jobs:
            with cursor.connection.transaction():
                cursor.execute("SET LOCAL synchronous_commit = off")
                _write(cursor, [_row(job, job.version)])


def neighbours(
    store: Store, wanted: Sequence[tuple[Job, Sequence[int]]]
) -> list[dict[int, Neighbour]]:
    """For each job, the lines of its scene at those orders, with their accepted translations."""
    asks = [
        {"n": n, "project": j.project, "locale": j.locale, "file": j.file, "scene": j.scene}
        | {"orders": orders}
        for n, (j, orders) in enumerate(wanted)
    ]
    found: list[dict[int, Neighbour]] = [{} for _ in wanted]
    for row in store.query(
        """SELECT n, line.* FROM json_to_recordset(%s::json)
            AS a (n int, project text, locale text, file text, scene text, orders int[]),
        unnest(orders) AS wanted, LATERAL (
            SELECT ord, source, speaker,
                CASE WHEN status IN ('translated', 'approved') THEN text END AS translation
            FROM views.jobs AS j
            WHERE j.project = a.project AND j.locale = a.locale AND j.file = a.file
                AND j.ord = wanted AND j.scene IS NOT DISTINCT FROM a.scene AND role <> 'retired'
            LIMIT 1
        ) AS line""",
        (to_json(asks).decode(),),
    ):
        n, order = row.pop("n"), row.pop("ord")
        found[n][order] = Neighbour(**row)
    return found
