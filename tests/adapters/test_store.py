import asyncio
import threading
from datetime import timedelta

import pytest

from cotton_adapters import ledger
from cotton_adapters.store import Append, open_store
from cotton_adapters.store.commits import serialise
from cotton_adapters.store.grouped import Log
from cotton_application.evaluation.private_log import PrivateLog
from cotton_contracts.events import now
from cotton_contracts.events.calls import CallStarted, CredentialHalted, CredentialResumed
from cotton_contracts.events.jobs import Commented, JobHalted
from cotton_domain.errors import ConflictError, InputError, UnavailableError
from tests.domain.jobs import created, new_job


def said(text="hello"):
    return Commented(job="j", author="a", comment=text)


def call_start(name):
    event = CallStarted(
        call=name,
        purpose="translate",
        credential="default",
        model="m",
        prompt_version="p",
        worker="w",
        deadline=now() + timedelta(minutes=1),
        concurrency=1,
        max_output_tokens=10,
    )
    return Append(f"call/{name}", 0, [event])


def on_credential(event):
    return Append("credential/default", None, [event])


def test_events_are_stored_as_json_under_a_stable_name(store):
    event = said("tab\t, line\n, \\u0000 as six characters, 魔王")
    store.commit(Append("s", 0, [event]))

    [row] = store.query("SELECT topic, convert_from(state, 'UTF8')::jsonb AS data FROM events")
    assert (row["topic"], row["data"]["comment"]) == ("Commented.v1", event.comment)
    assert store.read("s") == [event]


@pytest.mark.parametrize("text", ["a\0b", "\\\0", "a\ud800b"], ids=["NUL", "slash", "surrogate"])
def test_text_that_postgres_cannot_query_is_refused(store, text):
    with pytest.raises(InputError):
        store.commit(Append("s", 0, [said().model_copy(update={"comment": text})]))


@pytest.mark.parametrize("large", [False, True])
def test_a_conflict_records_nothing_of_its_commit(store, large):
    store.commit(Append("taken", 0, [said()]))
    appends = [Append("free", 0, [said()]), Append("taken", 0, [said()])]

    with pytest.raises(ConflictError):
        store.commit_large(appends) if large else store.commit(*appends)
    assert store.read("free") == []


async def test_an_evaluations_own_log_heeds_guards_too(store):
    log = PrivateLog(store, {})
    await log.commit(Append("terms", 0, [said()]))

    receipts = [
        await log.commit(Append("a", 0, [said()]), Append.guard("terms", n)) for n in (0, 1)
    ]

    assert [receipt.why for receipt in receipts] == ["conflict", None]


def test_a_guard_adds_nothing_and_refuses_a_commit_once_its_stream_has_moved(store):
    store.commit(Append("terms", 0, [said()]))
    guards = Append.guard("terms", 1), Append.guard("empty", 0)

    assert store.commit(Append("a", 0, [said()]), *guards) == store.head()
    store.commit(Append("empty", 0, [said()]))

    assert store.try_commit(call_start("one"), *guards).why == "conflict"
    assert (len(store.read("terms")), ledger.credentials(store)) == (1, {})


async def test_a_kept_job_is_handed_over_once_and_only_at_its_version(store):
    log, kept = Log(store), new_job()
    store.commit(Append("job/abc.de", 0, [created()]))

    log.keep(kept)
    assert await log.jobs_at({kept.id: 2}) == []
    log.keep(kept)
    [first], [second] = await log.jobs_at({kept.id: 1}), await log.jobs_at({kept.id: 1})

    assert first is kept and second is not kept and second.id == kept.id


async def test_in_a_group_a_conflict_fails_only_its_own_commit(store):
    log = Log(store)

    receipts = await asyncio.gather(*(log.commit(Append(s, 0, [said()])) for s in "abac"))

    assert [receipt.why for receipt in receipts] == [None, None, "conflict", None]


def test_a_commit_whose_reply_was_lost_is_found_and_not_repeated(store):
    guarded = [call_start("one"), Append.guard("s", 0)]
    commits = [serialise(guarded), serialise([Append("s", None, [said()])])]
    first = store.append(commits)

    assert store.append(commits, again=True) == first
    assert (len(store.read("s")), ledger.credentials(store)["default"].in_flight) == (1, 1)


def test_a_tailing_reader_misses_nothing_of_many_writers(store):
    def write(name):
        for version in range(60):
            append = Append(name, version * 2, [said(), said()])
            store.commit_large([append]) if name == "0" else store.commit(append)

    writers = [threading.Thread(target=write, args=[str(n)]) for n in range(6)]
    for writer in writers:
        writer.start()
    seen = [0]
    while any(writer.is_alive() for writer in writers) or seen[-1] < store.head():
        seen += [stored.id for stored in store.page(seen[-1])]

    assert len(seen) - 1 == 6 * 120


def test_a_late_halt_cannot_undo_a_resume(store):
    halt = CredentialHalted(credential="default", epoch=0, cause="auth")
    store.commit(on_credential(halt))
    assert store.try_commit(call_start("one")).why == "halted"
    store.commit(on_credential(CredentialResumed(credential="default", author="operator")))

    job_halt = JobHalted(job="j", reason="auth", credential="default", epoch=0)
    assert store.try_commit(on_credential(halt)).why == "stale"
    assert store.try_commit(Append("job/j", 0, [job_halt])).why == "stale"
    assert store.try_commit(call_start("two")).epoch == 1


def test_a_database_of_a_later_release_is_refused(store, database_url):
    store.query("INSERT INTO migrations VALUES ('9999_future.sql', '')")

    with pytest.raises(InputError, match="later Cotton"):
        open_store(database_url)


def test_a_wrong_password_is_named_and_not_shown(postgres):
    with pytest.raises(UnavailableError, match="password authentication failed") as raised:
        open_store(postgres.url.replace(postgres.password, "not-this-one"))

    assert "not-this-one" not in str(raised.value)
