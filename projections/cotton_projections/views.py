"""All the views, which share one position in the log, and making them anew."""

import time
from collections.abc import Sequence
from hashlib import sha256

from eventsourcing.persistence import Notification
from psycopg import errors, sql

from cotton_adapters import telemetry
from cotton_adapters.store import Cursor, Recorded, Row, Store, versions
from cotton_adapters.store.schema import from_later_release
from cotton_adapters.store.store import PAGE, recorded
from cotton_contracts.events import TYPES
from cotton_contracts.events.projects import FileStored, SegmentRegistered
from cotton_domain.errors import CottonError, UnavailableError
from cotton_projections import (
    activity,
    catalogue,
    costs,
    deferred,
    files,
    first_lines,
    memory,
    progress,
    reading,
    review,
    work,
)
from cotton_projections.job_cache import JobCache
from cotton_projections.projection import Page

PROJECTIONS = (
    catalogue.PROJECTION,
    progress.PROJECTION,
    activity.PROJECTION,
    first_lines.PROJECTION,
    work.PROJECTION,
    reading.PROJECTION,
    review.PROJECTION,
    files.PROJECTION,
    memory.PROJECTION,
    costs.PROJECTION,
)
_SCHEMAS = (*(projection.schema for projection in PROJECTIONS), deferred.SCHEMA)
SHAPE = sha256("".join(_SCHEMAS).encode()).hexdigest()

_TOPICS = [topic for topic in TYPES if topic not in (FileStored.topic, SegmentRegistered.topic)]
_PART = 200
_RUNNER_WAKES, _RUNNER_IS_GONE = 0.1, 1.0
"""Seconds that the views may stand still: at first, and once a runner was seen to move them."""
_STANDING = f"""
SELECT *, (SELECT coalesce(max(notification_id), 0) FROM events) AS head,
    {deferred.STRETCHES} AS stretches
FROM views.position
"""
_MOVE = """
WITH moved AS (
    UPDATE views.position
    SET reached = %(to)s, position = least(%(to)s, (SELECT min(first) - 1 FROM views.deferred))
) SELECT pg_notify('views', ''), set_config('synchronous_commit', 'off', true)
"""
_POSITIONS = """
SELECT position,
    least(reached, (SELECT min(first) - 1 FROM views.deferred WHERE project = %s)) AS own
FROM views.position
"""
_LOCK = "hashtext('cotton.views')"
_TABLES = """
SELECT tablename FROM pg_tables WHERE schemaname = 'views' ORDER BY tablename
"""


def prepare(store: Store, *, anew: bool = False) -> None:
    """Make the views, empty, if they are missing, outdated, of another shape, or wanted anew."""
    if not anew:
        with store.database.cursor() as cursor:
            if _is_current(cursor):
                return
    with store.database.transaction() as cursor:
        cursor.execute(f"SELECT pg_advisory_xact_lock({_LOCK})")
        if not anew and _is_current(cursor):
            return
        _refuse_later(cursor)
        # The schema stays, and with it the default privileges that analysts were given.
        cursor.execute("CREATE SCHEMA IF NOT EXISTS views")
        while not _drop_tables(cursor):
            time.sleep(0.05)
        for schema in _SCHEMAS:
            cursor.execute(schema)
        # They hold all up to `position`, and up to `reached` all that is not deferred.
        cursor.execute("CREATE TABLE views.position (position bigint, shape text, reached bigint)")
        cursor.execute("INSERT INTO views.position VALUES (0, %s, 0)", (_stamp(),))


def _stamp() -> str:
    return f"{versions.VIEWS}:{SHAPE}"


def _refuse_later(cursor: Cursor) -> None:
    """A later release can have opened the store since this process did."""
    later = "SELECT version FROM migrations WHERE name = 'views' AND version > %s"
    if row := cursor.execute(later, (versions.VIEWS,)).fetchone():
        raise from_later_release(f"views version {row['version']}")


def _drop_tables(cursor: Cursor) -> bool:
    """False if a reader was in the way: to wait for it while holding other tables can deadlock."""
    # Longer than `deadlock_timeout`, after which autovacuum gives way.
    cursor.execute("SET LOCAL lock_timeout = '1500ms'")
    try:
        with cursor.connection.transaction():
            for table in _tables(cursor):
                name = sql.Identifier("views", table)
                cursor.execute(sql.SQL("DROP TABLE {} CASCADE").format(name))
    except (errors.LockNotAvailable, errors.DeadlockDetected):
        return False
    return True


def _tables(cursor: Cursor) -> list[str]:
    return [row["tablename"] for row in cursor.execute(_TABLES).fetchall()]


def _is_current(cursor: Cursor) -> bool:
    if "position" not in _tables(cursor):
        return False
    return cursor.execute("SELECT FROM views.position WHERE shape = %s", (_stamp(),)).rowcount == 1


class Projector:
    """Any number can run: one at a time takes the next page."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._jobs = JobCache(store)
        self._was_deferred = False

    def step(self) -> bool:
        """Apply a page, with its position, in one transaction. True if there is more."""
        with self._store.database.transaction() as cursor:
            if not cursor.execute(f"SELECT WHERE pg_try_advisory_xact_lock({_LOCK})").rowcount:
                return False
            [at] = cursor.execute(_STANDING).fetchall()
            if at["shape"] != _stamp():
                raise CottonError(
                    "another release of Cotton has rebuilt the views: upgrade this one"
                )
            reached, head = at["reached"], at["head"]
            stretches = [deferred.Stretch(**each) for each in at["stretches"]]
            passed = [each for each in stretches if each.first <= reached]
            if reached >= head and not passed:
                return False
            # The two take turns while both have something to do.
            self._was_deferred = bool(passed) and (reached >= head or not self._was_deferred)
            stored: Sequence[Notification]
            if self._was_deferred:
                parts = deferred.take(cursor, passed)
                stored = [one for first, last in parts for one in self._page(first - 1, last)]
                behind = set[str]()
            else:
                stored, reached = self._next(reached, head, stretches[len(passed) :])
                behind = {each.project for each in passed}
            # Postgres writes one part's rows while the next are made.
            with cursor.connection.pipeline():
                records = self._apply(cursor, stored, behind)
                cursor.execute(_MOVE, {"to": reached})
        telemetry.projected(records)
        return reached < head or bool(stretches)

    def _page(self, after: int, until: int) -> Sequence[Notification]:
        return self._store.page(after, until=until, topics=_TOPICS)

    def _next(
        self, after: int, head: int, ahead: Sequence[deferred.Stretch]
    ) -> tuple[Sequence[Notification], int]:
        """The next page, and where it ends: past a large commit if it comes to one."""
        stored = self._page(after, ahead[0].first - 1 if ahead else head)
        return stored, stored[-1].id if len(stored) == PAGE else ahead[0].last if ahead else head

    def _apply(
        self, cursor: Cursor, stored: Sequence[Notification], behind: set[str]
    ) -> list[Recorded]:
        applied: list[Recorded] = []
        size = _PART if self._was_deferred else PAGE
        for start in range(0, len(stored), size):
            records = [recorded(one) for one in stored[start : start + size]]
            page = Page(records, self._jobs.changes(records))
            page = deferred.without(cursor, page, behind) if behind else page
            for projection in PROJECTIONS:
                projection.apply(cursor, page)
            applied += page.records
        return applied


def position(store: Store) -> int:
    at: int = store.query("SELECT position FROM views.position")[0]["position"]
    return at


def catch_up(
    store: Store, until: int | None = None, patience: float = 60, *, project: str | None = None
) -> None:
    """Return once the views hold the log up to a position, by default its present end.

    With a `project`, it does not wait for another's large commit.
    If no projection runner moves them on, this does its work.
    """
    until = store.head() if until is None else until
    projector = Projector(store)
    seen: Row | None = None
    seen_at, helping, grace = 0.0, False, _RUNNER_WAKES
    while (at := store.query(_POSITIONS, (project,))[0])["own" if project else "position"] < until:
        if at != seen:
            if seen and not helping:
                grace = _RUNNER_IS_GONE
            seen, seen_at = at, time.monotonic()
        stalled = time.monotonic() - seen_at
        if stalled > patience:
            raise UnavailableError("the views are behind the log, and do not move")
        if helping or stalled > grace:
            helping = projector.step()
        if not helping:
            time.sleep(0.01)


def rebuild(store: Store) -> None:
    """Make every view, and the ledger's tables, again from the log. Services can keep running."""
    with store.database.cursor() as cursor:
        _refuse_later(cursor)
    store.query("SELECT ledger_rebuild()")
    prepare(store, anew=True)
    catch_up(store)
