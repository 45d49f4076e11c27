"""Where each locale's read-through stands, and the lines that it concerns."""

from collections.abc import Iterator
from typing import Any

from cotton_adapters.store import Cursor, Row, Store
from cotton_contracts.api.reading import ReadingInfo
from cotton_contracts.events import reading as events
from cotton_contracts.messages import FRESH
from cotton_domain.reading.departures import Written
from cotton_projections import deferred
from cotton_projections.projection import Page, Projection

_SCHEMA = """
CREATE TABLE views.reading (
    project text COLLATE "C",
    locale text COLLATE "C",
    stage text, -- reading, naming or translating; NULL once it is over
    since bigint, -- until the names are settled: runs that were opened from here on wait
    unread integer NOT NULL DEFAULT 0,
    unnamed integer NOT NULL DEFAULT 0,
    mended integer NOT NULL DEFAULT 0,
    failed boolean NOT NULL DEFAULT false,
    PRIMARY KEY (project, locale)
)
"""
_OPEN = """
INSERT INTO views.reading AS r VALUES (%s, %s, 'naming', %s) ON CONFLICT (project, locale) DO UPDATE
SET stage = CASE WHEN r.since IS NULL THEN 'naming' ELSE r.stage END,
    since = least(r.since, excluded.since)
"""
_FORGET = """
UPDATE views.reading SET unread = 0, unnamed = 0, mended = 0, failed = false
WHERE project = %s AND stage IS NULL
"""
_WAITING, _ITS_OWN = "since IS NOT NULL", "locale = %(locale)s"
_CHANGES: dict[type, tuple[str, str]] = {
    events.ReadingAsked: ("stage = 'reading'", f"{_WAITING} AND %(parts)s"),
    events.ScriptRead: ("stage = 'naming', unread = unread + %(lost)s", _WAITING),
    events.NamesSettled: (
        "unnamed = unnamed + %(lost)s, since = CASE WHEN %(more)s THEN since END,"
        " stage = CASE WHEN %(more)s THEN stage ELSE 'translating' END",
        _ITS_OWN,
    ),
    events.LinesChecked: ("stage = NULL, mended = %(mended)s", _ITS_OWN),
    events.ReadingSkipped: ("stage = NULL, since = NULL, failed = %(failed)s", "stage IS NOT NULL"),
}
_STAGES = """
SELECT r.project, r.locale, unread, unnamed, mended, failed, coalesce(working, 0) AS working,
    CASE WHEN stage = 'translating' AND coalesce(working + needs_credential, 0) = 0
        THEN 'checking' ELSE stage END AS stage
FROM views.reading AS r LEFT JOIN views.progress AS p
    ON p.project = r.project COLLATE "default" AND p.locale = r.locale COLLATE "default"
"""
AT_WORK = ("reading", "naming", "checking")


def _apply(cursor: Cursor, page: Page) -> None:
    for record in page.records:
        event: Any = record.event
        if type(event) is events.ReadingOpened:
            since = 0 if event.all_wait else record.position
            cursor.execute(_FORGET, (event.project,))
            cursor.execute(_OPEN, (event.project, event.locale, since))
        elif change := _CHANGES.get(type(event)):
            sql = "UPDATE views.reading SET {} WHERE project = %(project)s AND {}".format(*change)
            cursor.execute(sql, dict(event) | {"parts": bool(getattr(event, "parts", ()))})


PROJECTION = Projection(_SCHEMA, _apply)


def stages(store: Store, project: str) -> dict[str, str | None]:
    """By locale."""
    found = store.query(f"{_STAGES} WHERE r.project = %s", (project,))
    return {row["locale"]: row["stage"] for row in found}


def of_project(store: Store, project: str) -> tuple[ReadingInfo, list[str]]:
    """With the locales for which it has something to do."""
    rows = store.query(f"{_STAGES} WHERE r.project = %s", (project,))
    at = {row["stage"] for row in rows}
    info = {
        "stage": next((stage for stage in (*AT_WORK, "translating") if stage in at), None),
        "unread_lines": max((row["unread"] for row in rows), default=0),
        "unnamed": sum(row["unnamed"] for row in rows),
        "mended": sum(row["mended"] for row in rows),
        "failed": any(row["failed"] for row in rows),
    }
    return ReadingInfo(**info), [row["locale"] for row in rows if row["stage"] in AT_WORK]


def due(store: Store) -> list[Row]:
    """`project`, `kind`, `locale`, `stage` and `working` of all that a worker could do now."""
    return store.query(
        f"""SELECT s.*, kind FROM ({_STAGES} WHERE stage IS NOT NULL) AS s
        JOIN views.projects ON id = s.project
        WHERE stage <> 'translating' AND s.project NOT IN {deferred.PROJECTS} AND s.project NOT IN (
            SELECT project FROM budgets WHERE paused IS NOT NULL OR parked IS NOT NULL)"""
    )


def unstarted(store: Store, project: str, locale: str) -> list[str]:
    """Jobs that have had no turn, in play order."""
    [found] = store.query(
        "SELECT string_agg(job, ' ' ORDER BY place) AS jobs FROM views.work"
        f" WHERE project = %s AND rank = {FRESH} AND split_part(job, '.', 2) = %s",
        (project, locale),
    )
    return str(found["jobs"] or "").split()


def unstarted_segments(store: Store, project: str, file: str) -> set[str]:
    """Of a file: those with no text yet in some locale, held ones too."""
    found = store.query(
        "SELECT segment FROM views.progress AS p, LATERAL (SELECT segment FROM views.jobs"
        ' WHERE project = %(project)s AND locale = p.locale COLLATE "C" AND file = %(file)s'
        " AND text IS NULL AND role = 'target' AND status <> 'needs_review') AS j"
        " WHERE p.project = %(project)s",
        {"project": project, "file": file},
    )
    return {row["segment"] for row in found}


def written(store: Store, project: str, locale: str) -> Iterator[Written]:
    """In play order, a page at a time."""
    after = "", 0, ""
    while found := store.query(
        """SELECT file, ord, id AS job, segment, source, text, speaker, addressee,
            status = 'translated' AND author IS NULL AS by_model
        FROM views.jobs WHERE project = %s AND locale = %s AND role = 'target'
            AND status IN ('translated', 'approved') AND (file, ord, id) > (%s, %s, %s)
        ORDER BY file, ord, id LIMIT 5000""",
        (project, locale, *after),
    ):
        for row in found:
            after = row.pop("file"), row.pop("ord"), row["job"]
            yield Written(**row)
