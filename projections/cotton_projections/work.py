"""Jobs whose run has not ended: what the dispatcher and the sweeper read.

The columns `lane` and `queued_*` are the dispatcher's note of what it has put in the broker. Any
event for the job clears them, and losing them only repeats a message.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from pydantic_core import to_json

from cotton_adapters.store import Cursor, Row, Store
from cotton_contracts.events.jobs import (
    JobCreated,
    JobHeld,
    JobRoleChanged,
    RunOpened,
    SourceChanged,
    Undone,
)
from cotton_contracts.messages import FRESH, STARTED, WorkMessage
from cotton_contracts.values import ProjectKind, Stage
from cotton_domain import carrying, dispatch
from cotton_domain.job import Job
from cotton_projections import deferred
from cotton_projections.projection import JobChange, Page, Projection, upsert

_OPENING = {JobCreated, JobHeld, JobRoleChanged, RunOpened, SourceChanged, Undone}
_DUE = "(place - head_start)"
_UNDER_WAY = f"(lane IS NOT NULL OR state = 'leased' OR rank = {STARTED})"
# While a script is read, the first condition ends the scan where its lines begin.
_NOT_WAITING_FOR_NAMES = f"""(rank, {_DUE}) < ({FRESH}, (
    SELECT coalesce(min(since), 1::bigint << 62) FROM views.reading
    WHERE project = %s AND stage = 'reading'
)) AND (rank < {FRESH} OR coalesce(place < ((
    SELECT jsonb_object_agg(locale, since) FROM views.reading WHERE project = %s
) ->> split_part(job, '.', 2))::bigint, true))"""
_SCHEMA = f"""
CREATE TABLE views.work (
    job text COLLATE "C" PRIMARY KEY,
    project text COLLATE "C" NOT NULL,
    version integer NOT NULL,
    state text NOT NULL, -- ready, leased or halted
    stage text COLLATE "C" NOT NULL,
    rank integer NOT NULL,
    place bigint NOT NULL, -- the position at which its run was opened
    head_start integer NOT NULL,
    batch text NOT NULL,
    scene text NOT NULL,
    batch_limit integer,
    pivot_job text COLLATE "C",
    follows text COLLATE "C",
    not_before timestamptz,
    attempts_used integer NOT NULL,
    progress_at timestamptz NOT NULL,
    lane text,
    queued_sequence bigint,
    queued_at timestamptz
) WITH (autovacuum_vacuum_scale_factor = 0.02);
CREATE INDEX ON views.work (project, stage, rank, {_DUE}, place)
    WHERE state = 'ready' AND lane IS NULL;
CREATE INDEX ON views.work (project) WHERE {_UNDER_WAY};
CREATE INDEX ON views.work (attempts_used) WHERE attempts_used > 0 AND state = 'ready';
CREATE INDEX ON views.work (project) WHERE state = 'halted';

-- Rows pass through these indexes by the thousand, and a bitmap scan would visit each dead one
-- again. A plain scan marks it in the index.
CREATE OR REPLACE FUNCTION views.queued_messages() RETURNS TABLE (name text, messages bigint)
LANGUAGE plpgsql STABLE SET enable_bitmapscan = off AS $$ BEGIN
    RETURN QUERY SELECT lane, count(DISTINCT queued_sequence) FROM views.work
        WHERE lane IS NOT NULL AND project NOT IN {deferred.PROJECTS} GROUP BY lane;
END $$;
"""


def _row(change: JobChange) -> dict[str, Any]:
    job, run = change.job, change.job.run
    steps = zip(change.events, change.positions, strict=True)
    return {
        "job": job.id,
        "project": job.project,
        "version": job.version,
        "state": "halted" if run.halted else "leased" if job.lease else "ready",
        "stage": run.stage,
        "rank": dispatch.rank(job),
        "place": max((position for event, position in steps if type(event) in _OPENING), default=0),
        "head_start": job.head_start if run.number == 1 else 0,
        "batch": dispatch.batch_key(job),
        "scene": dispatch.scene_key(job),
        "batch_limit": run.batch_limit,
        "pivot_job": job.pivot_job if run.stage == "translate" else None,
        "follows": carrying.awaited(job),
        "not_before": run.not_before,
        "attempts_used": run.attempts_used,
        "progress_at": job.updated_at,
        "lane": None,
    }


def _is_open(job: Job) -> bool:
    return job.run.stage is not None and not job.run.held and job.role != "retired"


def _apply(cursor: Cursor, page: Page) -> None:
    rows = (_row(change) for change in page.changes if _is_open(change.job))
    upsert(cursor, "work", "job", rows, keep=["job"], highest=["place"])
    if ended := [change.job.id for change in page.changes if not _is_open(change.job)]:
        cursor.execute(
            "DELETE FROM views.work WHERE job = ANY(string_to_array(%s, ' '))", (" ".join(ended),)
        )


PROJECTION = Projection(_SCHEMA, _apply)


class Busy(NamedTuple):
    kind: ProjectKind
    working: int


def busy_projects(store: Store) -> dict[str, Busy]:
    found = store.query(
        "SELECT id, kind, sum(working) AS working FROM views.projects"
        ' JOIN views.progress ON id = project COLLATE "C" AND working > 0'
        " WHERE id NOT IN (SELECT project FROM budgets WHERE paused IS NOT NULL)"
        f" AND id NOT IN {deferred.PROJECTS} GROUP BY id"
    )
    return {row["id"]: Busy(row["kind"], row["working"]) for row in found}


def runnable(
    store: Store,
    project: str,
    stage: Stage,
    *,
    up_to_rank: int,
    max_attempts: int,
    limit: int,
    locale: str | None = None,
    not_in: Sequence[str] = (),
) -> list[dispatch.Waiting]:
    """With no `locale`, in every locale but those of `not_in`."""
    found = store.query(
        f"""SELECT job, version, rank, batch, scene, batch_limit, {_DUE} AS due,
            head_start > 0 AS has_head_start,
            progress_at > now() - interval '{dispatch.PATIENCE_SECONDS} s' AS is_recent
        FROM views.work AS w
        WHERE state = 'ready' AND lane IS NULL AND project = %s AND stage = %s AND rank <= %s
            AND attempts_used < %s AND (not_before IS NULL OR not_before <= now())
            AND (pivot_job IS NULL OR NOT coalesce(
                (SELECT state <> 'halted' FROM views.work WHERE job = w.pivot_job), false))
            AND (follows IS NULL OR NOT coalesce(
                (SELECT state <> 'halted' FROM views.work WHERE job = w.follows), false))
            AND {_NOT_WAITING_FOR_NAMES}
            AND coalesce(split_part(job, '.', 2) = %s, split_part(job, '.', 2) <> ALL(%s))
        ORDER BY rank, {_DUE}, place LIMIT %s""",
        (project, stage, up_to_rank, max_attempts, project, project, locale, list(not_in), limit),
    )
    return [dispatch.Waiting(**row) for row in found]


def under_way(store: Store, project: str) -> int:
    sql = f"SELECT count(*) FROM views.work WHERE project = %s AND {_UNDER_WAY}"
    count: int = store.query(f"{sql} AND state <> 'halted'", (project,))[0]["count"]
    return count


def is_retrying(store: Store, project: str) -> bool:
    """Whether a later turn is in the broker or with the translator."""
    sql = f"SELECT FROM views.work WHERE project = %s AND {_UNDER_WAY} AND stage = 'translate'"
    sql += f" AND rank = {STARTED} AND (lane IS NOT NULL OR state = 'leased') LIMIT 1"
    return bool(store.query(sql, (project,)))


def of_project(store: Store, project: str) -> list[str]:
    found = store.query("SELECT job FROM views.work WHERE project = %s ORDER BY place", (project,))
    return [row["job"] for row in found]


def queued_messages(store: Store) -> dict[str, int]:
    """By lane: those that were sent, and of whose jobs this view has seen nothing since."""
    found = store.query("SELECT * FROM views.queued_messages()")
    return {row["name"]: row["messages"] for row in found}


def mark_queued(store: Store, sent: Sequence[tuple[str, int, WorkMessage]]) -> None:
    """For each lane, sequence number and message. A row that is locked is changing anyway."""
    marks = [
        {"job": job, "version": version, "lane": lane, "sequence": sequence}
        for lane, sequence, message in sent
        for job, version in message.jobs.items()
    ]
    store.query(
        """UPDATE views.work SET lane = m.lane, queued_sequence = m.sequence, queued_at = now()
        FROM json_to_recordset(%s::json) AS m (job text, version int, lane text, sequence bigint),
            LATERAL (SELECT ctid AS place FROM views.work AS w
                WHERE w.job = m.job AND w.version = m.version FOR UPDATE SKIP LOCKED) AS found
        WHERE work.ctid = found.place""",
        (to_json(marks).decode(),),
    )


def unmark(
    store: Store, lane: str | None = None, time: datetime | None = None, sequence: int | None = None
) -> None:
    """Let queued rows be dispatched again: all, or a lane's up to a time and a sequence number."""
    store.query(
        """UPDATE views.work SET lane = NULL WHERE job = ANY(ARRAY(
            SELECT job FROM views.work WHERE lane IS NOT NULL AND lane = coalesce(%s, lane)
                AND coalesce(queued_at <= %s, true) AND coalesce(queued_sequence <= %s, true)
            FOR UPDATE SKIP LOCKED))""",
        (lane, time, sequence),
    )


def out_of_attempts(store: Store, max_attempts: int, limit: int) -> list[Row]:
    return store.query(
        "SELECT job, version FROM views.work"
        " WHERE attempts_used > 0 AND state = 'ready' AND attempts_used >= %s"
        " ORDER BY progress_at LIMIT %s",
        (max_attempts, limit),
    )


def queued_and_idle(store: Store, since: datetime) -> list[Row]:
    """Oldest first. There are no more of these than the dispatcher's window holds.

    A row that is not marked as queued waits in a backlog, and is not stuck.
    """
    return store.query(
        """SELECT job, version, queued_sequence FROM views.work
        WHERE lane IS NOT NULL AND state = 'ready' AND progress_at < %s
            AND project NOT IN (
                SELECT project FROM budgets WHERE parked IS NOT NULL OR paused IS NOT NULL)
        ORDER BY progress_at""",
        (since,),
    )


def count_halted(store: Store, projects: Sequence[str]) -> int:
    sql = "SELECT count(*) FROM views.work WHERE state = 'halted' AND project = ANY(%s)"
    return int(store.query(sql, (list(projects),))[0]["count"])


def halted(store: Store, projects: Sequence[str]) -> list[str]:
    """Those that others may wait for come first."""
    found = store.query(
        "SELECT job FROM views.work WHERE state = 'halted' AND project = ANY(%s)"
        " ORDER BY pivot_job IS NOT NULL, place",
        (list(projects),),
    )
    return [row["job"] for row in found]
