"""Takes the demo's scene through the real pipeline, in a home of its own."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import SecretStr

from cotton import output, read_through, summary, translating
from cotton.demo import script, transcript
from cotton.terminal import command, dollars, say, show
from cotton_adapters.settings import Settings, load_settings, parse_price
from cotton_application import disk
from cotton_contracts.api.jobs import QueueQuery
from cotton_contracts.api.projects import ImportOptions
from cotton_domain.errors import CottonError, FileError
from cotton_embedded import NatsServer, PostgresServer
from cotton_embedded.worker_process import crew_for

SCENE = Path(__file__).parent
FOLDER = Path(".cotton-demo")
HOME, OUT = FOLDER / "home", FOLDER / "out"
PROJECT = "demo"
LOCALES = ("de", "fr", "ru")
MADE_UP_PRICE = "1,4"
SCRIPTED = (
    "No model is configured, so the names, the translations and the verdicts are scripted:",
    "model-written in advance, faults included. All else is real: Postgres, NATS, the gates.",
)

_LOCK = FOLDER / "lock"
_NOT_A_TRANSLATION = "\n".join(
    ["These files come from `cotton demo`. Do not use them in a game.", *SCRIPTED, ""]
)
_OF_THE_USERS_SERVERS = re.compile("database_url|nats_.*|url|token|workspace|webhook_.*")


def has_results() -> bool:
    return OUT.is_dir()


def translate(*, download: bool) -> None:
    with _alone(), _settings(None) as settings:
        _start_anew()
        if settings.scripted:
            show(*SCRIPTED)
        else:
            show(f"Translating and judging with {settings.model}.")
        options = ImportOptions(kind=settings.kind, locales=LOCALES, read_through=True)
        order = translating.prepare(
            PROJECT,
            [SCENE / "ferry.pot"],
            options,
            glossary=None,
            characters=None,
            out=OUT,
        )
        say("Starting Postgres and NATS...")
        with (
            crew_for(settings) as crew,
            translating.ready(order, settings, crew, download=download) as run,
        ):
            outcome = run.carry_out()
            found = run.client.jobs(PROJECT, QueueQuery(order="scene"))
            jobs = [run.client.job(job.id) for job in found]
            drafts = run.client.drafts(PROJECT)
    show(
        "",
        "The scene came with no glossary and no cast sheet.",
        *read_through.drafts(drafts, LOCALES),
    )
    transcript.print_scene(jobs)
    project, cost = outcome.project, outcome.cost
    if settings.scripted:
        disk.write(OUT / "SCRIPTED.txt", _NOT_A_TRANSLATION.encode())
        cost = f"Cost: {dollars(project.spend.cost_usd)} at a made-up price. Nothing was spent."
    show("", *summary.statuses(project), cost, *output.written(OUT, outcome.delivered.paths))
    if outcome.stop:
        # The usual advice is for the user's own home.
        error = summary.error(outcome.stop, project)
        raise type(error)(str(error).splitlines()[0])
    show("", f"Review the results in the web app: {command('demo', '--open')}")


def host(port: int | None, *, download: bool) -> None:
    from cotton import hosting

    # The project's workers must be of the kind that made it.
    with _alone(), _settings(port, scripted=(OUT / "SCRIPTED.txt").exists()) as settings:
        hosting.host(settings, download=download)


@contextmanager
def _settings(port: int | None, *, scripted: bool = False) -> Iterator[Settings]:
    """The user's model, if there is one, and never the user's servers."""
    own = load_settings(port=port)
    given = {name: getattr(own, name) for name in own.model_fields_set}
    given["home"] = HOME.absolute()
    if own.model and not scripted:
        kept = {name: v for name, v in given.items() if not _OF_THE_USERS_SERVERS.fullmatch(name)}
        yield Settings.model_construct(**kept)
        return
    with script.provider() as provider:
        yield Settings.model_construct(
            **{name: value for name, value in given.items() if name in ("home", "port")},
            model="scripted",
            scripted=True,
            base_url=provider.base_url,
            api_key=SecretStr("scripted"),
            price=parse_price(MADE_UP_PRICE),
        )


@contextmanager
def _alone() -> Iterator[None]:
    disk.check_folder(FOLDER)
    try:
        lock = FileLock(_LOCK).acquire(blocking=False)
    except Timeout:
        raise CottonError("the demo is running in another terminal: stop it there first") from None
    with lock:
        yield


def _start_anew() -> None:
    # A demo that was killed has left its servers running.
    PostgresServer(HOME / "postgres").stop()
    NatsServer(HOME / "nats").stop()
    try:
        for folder in filter(Path.exists, (HOME, OUT)):
            shutil.rmtree(folder)
    except OSError as error:
        raise FileError(str(FOLDER), f"cannot be emptied: {error}") from None
