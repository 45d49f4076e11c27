"""Reading and appending events. Blocking, and safe to share between threads."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial

from eventsourcing import persistence
from eventsourcing.postgres import PostgresApplicationRecorder
from psycopg.rows import tuple_row

from cotton_adapters.store import schema
from cotton_adapters.store.commits import Append, Receipt, Recorded, rows, serialise
from cotton_adapters.store.conflicts import CHANGED, retrying
from cotton_adapters.store.database import Cursor, Database
from cotton_contracts import streams
from cotton_contracts.events import TYPES, Event, decode, with_earlier
from cotton_domain.errors import ConflictError, UnavailableError
from cotton_domain.job import Job, fold

PAGE = 2000

_READ = """
SELECT originator_id, topic, state
FROM json_each_text(%s::json) AS wanted, LATERAL (
    SELECT * FROM events WHERE originator_id = wanted.key AND originator_version > wanted.value::int
    ORDER BY originator_version
) AS found
"""
_ADD_STAGED = """
WITH added AS (
    INSERT INTO events (originator_id, originator_version, topic, state)
    SELECT stream, version, topic, convert_to(state, 'UTF8') FROM staged ORDER BY n
    RETURNING notification_id
) SELECT min(notification_id), max(notification_id) FROM added
"""


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.query = database.query
        with database.reachable():
            self.recorder = PostgresApplicationRecorder(
                database.datastore, events_table_name="events"
            )

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> "Store":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def append(self, commits: Sequence[str], *, again: bool = False) -> list[Receipt]:
        """Serialised commits, in one transaction. Each is recorded or refused by itself."""
        found = self.query("SELECT append_commits(%b, %s) AS receipt", (list(commits), again))
        return [Receipt(**row["receipt"]) for row in found]

    def try_commit(self, *appends: Append) -> Receipt:
        lines = serialise(appends)
        if not lines:
            return Receipt()
        try:
            return self.append([lines])[0]
        except UnavailableError:
            return self.append([lines], again=True)[0]

    def commit(self, *appends: Append) -> int:
        """Returns the position of the last event, or 0 if there was none."""
        receipt = self.try_commit(*appends)
        if receipt.why:
            raise ConflictError(CHANGED)
        return receipt.position

    def commit_large(
        self, appends: Iterable[Append], then: Callable[[Cursor, int, int], None] | None = None
    ) -> int:
        """One commit of any size, streamed, that holds up other writers only at its end.

        An append with no version follows whatever its stream holds, and must be the only one to
        that stream. The ledger cannot refuse these events. `then` is part of the transaction, and
        gets their first and last position.
        """
        try:
            with self.database.transaction() as cursor:
                cursor.execute(
                    "CREATE TEMPORARY TABLE staged (n serial, LIKE pending_event) ON COMMIT DROP;"
                    "SET LOCAL enable_nestloop = off"
                )
                with cursor.copy("COPY staged (stream, version, topic, state) FROM STDIN") as copy:
                    for append in appends:
                        for row in rows(append):
                            copy.write_row(row)
                cursor.execute(
                    """SELECT lock_log();
                    UPDATE staged SET version = next.version FROM (
                        SELECT n, row_number() OVER (PARTITION BY stream ORDER BY n) + (
                            SELECT coalesce(max(originator_version), 0) FROM events
                            WHERE originator_id = stream
                        ) AS version FROM staged WHERE version IS NULL
                    ) AS next WHERE staged.n = next.n;
                    SELECT ledger_apply(topic, state::jsonb) FROM staged
                        WHERE topic = ANY (ledger_topics()) ORDER BY n;
                    NOTIFY events"""
                )
                [added] = cursor.execute(_ADD_STAGED).fetchall()
                if then and added["max"]:
                    then(cursor, added["min"], added["max"])
        except persistence.IntegrityError:
            raise ConflictError(CHANGED) from None
        return self.head()

    def read_after(self, versions: Mapping[str, int]) -> dict[str, list[Event]]:
        """Each stream's events after a version."""
        found: dict[str, list[Event]] = {stream: [] for stream in versions}
        with self.database.cursor() as pooled:
            cursor = pooled.connection.cursor(row_factory=tuple_row, binary=True)
            for stream, topic, state in cursor.execute(_READ, (json.dumps(versions),)).fetchall():
                found[stream].append(decode(topic, state))
        return found

    def read(self, stream: str) -> list[Event]:
        """A stream's events. Their number is its version."""
        return self.read_after({stream: 0})[stream]

    def jobs(self, ids: Iterable[str]) -> list[Job]:
        """Those that exist, in the order given."""
        return jobs_in(self.read_after({streams.job(job): 0 for job in ids}))

    def change_jobs(self, ids: Sequence[str], decide: Callable[[Job], Sequence[Event]]) -> int:
        """Decide for each job by itself, again if it moved meanwhile. Returns how many changed."""
        changed = 0

        def attempt(waiting: list[str]) -> None:
            nonlocal changed
            commits = {
                job.id: serialise([Append.to(job, events)])
                for job in self.jobs(waiting)
                if (events := decide(job))
            }
            receipts = dict(zip(commits, self.append(list(commits.values())), strict=True))
            changed += sum(receipt.why is None for receipt in receipts.values())
            waiting[:] = [job for job, receipt in receipts.items() if receipt.why == "conflict"]
            if waiting:
                raise ConflictError(CHANGED)

        for start in range(0, len(ids), 500):
            retrying(partial(attempt, list(ids[start : start + 500])))
        return changed

    def head(self) -> int:
        """The last position. Positions have gaps, and become visible in order."""
        with self.database.reachable():
            return self.recorder.max_notification_id() or 0

    def page(
        self, after: int, *, until: int | None = None, topics: Sequence[str] = (), limit: int = PAGE
    ) -> Sequence[persistence.Notification]:
        """The next stored events, not decoded. A topic stands for its earlier versions too."""
        wanted = with_earlier(topics)
        with self.database.reachable():
            return list(self.recorder.select_notifications(after + 1, limit, until, wanted))

    def replay(
        self, after: int = 0, *, until: int | None = None, topics: Sequence[str] = ()
    ) -> Iterator[Recorded]:
        """The log in order, up to its present end, in constant memory."""
        return map(recorded, self._stored(after, until, topics))

    def events(self, *, until: int | None = None, topics: Sequence[str]) -> Iterator[Event]:
        """As `replay`, for a reader that has no use for their places."""
        return (decode(one.topic, one.state) for one in self._stored(0, until, topics))

    def _stored(
        self, after: int, until: int | None, topics: Sequence[str]
    ) -> Iterator[persistence.Notification]:
        until = self.head() if until is None else until
        while page := self.page(after, until=until, topics=topics or list(TYPES)):
            yield from page
            after = page[-1].id


def jobs_in(histories: Mapping[str, Sequence[Event]]) -> list[Job]:
    return [fold(history) for history in histories.values() if history]


def recorded(stored: persistence.Notification) -> Recorded:
    event = decode(stored.topic, stored.state)
    return Recorded(stored.id, str(stored.originator_id), stored.originator_version, event)


def open_store(url: str | None) -> Store:
    """Connect, and migrate if the schema is behind."""
    if not url:
        raise UnavailableError("no database is configured: set COTTON_DATABASE_URL")
    database = Database(url)
    try:
        with database.connect() as connection:
            schema.check_server(connection)
        store = Store(database)
        schema.migrate(database, store.recorder)
    except BaseException:
        database.close()
        raise
    return store
