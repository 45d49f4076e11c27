"""`cotton translate`: check everything, register, wait, export."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cotton import connection, model_setup, progress, read_through, signals, sources, summary
from cotton.client import Client
from cotton.terminal import command, say
from cotton_adapters.game_settings import load_game
from cotton_adapters.settings import Settings
from cotton_application.delivery import Delivered, Delivery, Destination
from cotton_application.game_files import game_files
from cotton_application.offers import check_model
from cotton_application.output_folder import OutputFolder
from cotton_application.repository import Repository
from cotton_application.stated_fit import StatedFit
from cotton_contracts.api.projects import ImportOptions, ImportResult, Obstacle, ProjectInfo
from cotton_contracts.api.reading import Drafts
from cotton_domain.errors import CottonError, InputError, NotFoundError, UnavailableError
from cotton_embedded import local_model
from cotton_embedded.worker_process import WORKERS, Crew
from cotton_formats.characters import read_characters
from cotton_formats.document import SourceFile
from cotton_formats.glossaries import read_glossary


@dataclass(frozen=True)
class Order:
    """What is to be translated. All of it has been read, and found sound."""

    project: str
    options: ImportOptions
    destination: Destination
    glossary: SourceFile | None
    characters: SourceFile | None
    fonts: Sequence[tuple[str, bytes]] = ()


@dataclass(frozen=True)
class Outcome:
    project: ProjectInfo
    cost: str
    """In words."""
    delivered: Delivered
    stop: Obstacle | None
    """What ended the work early."""
    drafts: Drafts | None = None
    """If they were to be looked at first."""


class InterruptedRunError(CottonError):
    def __init__(self, signal_number: int) -> None:
        super().__init__(
            "stopped, and the project is paused. Nothing is lost: the same command carries on"
        )
        self.exit_code = 128 + signal_number


def prepare(
    project: str,
    game: Sequence[Path] | Repository,
    options: ImportOptions,
    *,
    glossary: Path | None,
    characters: Path | None,
    out: Path,
    exclude: Sequence[str] = (),
    fit: StatedFit | None = None,
) -> Order:
    source_locale = options.source_locale or "en"
    sources.check_targets(options.locales, source_locale)
    if isinstance(game, Repository):
        given = game.game
    elif any(path.resolve() == out.resolve() for path in game if path.is_dir()):
        raise InputError(
            f"{out} is an input folder, so the exports would become inputs: give another --out, "
            f"or translate in place after `{command('init')}`"
        )
    else:
        aids = [path for path in (glossary, characters) if path]
        given = game_files(game, source_locale, options.read, aids, out, exclude)
    run = source_locale, options.locales, options.read.encoding
    for file in given.files:
        given.read(file.in_run(*run))
    terms = sources.one_file(glossary).in_run(*run) if glossary else None
    cards = sources.one_file(characters).in_run(*run) if characters else None
    if terms:
        read_glossary(terms)
    if cards:
        read_characters(cards)
    destination = (
        game if isinstance(game, Repository) else OutputFolder.of(given, options.locales, out)
    )
    if not options.dry_run:
        destination.check()
    if fit is None or options.kind == "pseudo":
        return Order(project, options, destination, terms, cards)
    whole = isinstance(game, Repository)
    display = fit.display(list(given.paths.values()), options.locales, whole=whole)
    display.require(options.locales)
    for note in display.notes:
        say(note)
    if not options.dry_run:
        options = options.model_copy(update={"fit": display.screen.fit})
    return Order(project, options, destination, terms, cards, list(display.files.values()))


def estimate(order: Order, settings: Settings) -> ImportResult:
    with connection.reach(local_model.fitted(settings)) as (client, _):
        delivery = Delivery(client, order.project, order.destination, order.options)
        return delivery.take(order.glossary, order.characters)


@contextmanager
def ready(
    order: Order, settings: Settings, crew: Crew | None, *, download: bool
) -> Iterator["Translation"]:
    """Everything that the order needs is running, but for the workers."""
    with ExitStack() as stack:
        if not settings.url:
            settings = local_model.fitted(settings)
            check_model(settings, under_budget=order.options.budget_usd is not None)
            settings = stack.enter_context(model_setup.served(settings, download=download))
        client, settings = stack.enter_context(connection.reach(settings, broker=True))
        yield Translation(order, client, settings, crew)


@dataclass(frozen=True)
class Translation:
    order: Order
    client: Client
    settings: Settings
    crew: Crew | None
    """None for a remote Cotton, which has its own workers."""

    def carry_out(self, *, approved_only: bool = False) -> Outcome:
        """Workers start after the import, so that no call goes out under an earlier budget."""
        order = self.order
        delivery = Delivery(self.client, order.project, order.destination, order.options)
        for name, data in order.fonts:
            self.client.add_font(order.project, name, data)
        with self._interruptible() as asked:
            for line in summary.imported(delivery.take(order.glossary, order.characters)):
                say(line)
            if isinstance(order.destination, Repository):
                for line in delivery.drop_the_rest(load_game().locales + order.options.locales):
                    say(line)
            before = self._look()
            if others := [
                name for name in before.locales if name not in self.order.options.locales
            ]:
                say(
                    f"The project is also translated into {', '.join(others)}. "
                    "`cotton export` writes every locale, and `cotton locales` drops one."
                )
            stop = self._wait(before, asked) if before.working and not asked.number else None
        look_first = order.options.look_first
        delivered = delivery.write(
            order.options.locales, approved_only=approved_only, sheets_only=look_first
        )
        for note in delivered.notes:
            say(note)
        project = self._look()
        if halt := summary.halt(project):
            stop = halt
        elif not project.working or (look_first and project.paused == "drafts"):
            stop = None
        if before.reading.stage:
            self._tell_of_reading(project)
        drafts = self.client.drafts(order.project) if look_first else None
        return Outcome(project, summary.cost(project.spend, before.spend), delivered, stop, drafts)

    def _tell_of_reading(self, project: ProjectInfo) -> None:
        info = project.reading
        lines = list(read_through.losses(info))
        if info.mended:
            lines += read_through.afterwards(info, self.client.departures(project.name))
        for line in lines:
            say(line)

    def _look(self) -> ProjectInfo:
        return self.client.project(self.order.project)

    @contextmanager
    def _interruptible(self) -> Iterator[signals.Interruption]:
        """However the work is left after Ctrl-C, nobody's workers go on spending."""
        with signals.interruptible() as asked:
            try:
                yield asked
            finally:
                if asked.number:
                    self._pause()
        if asked.number:
            raise InterruptedRunError(asked.number)

    def _pause(self) -> None:
        try:
            with suppress(NotFoundError):
                self.client.pause_project(self.order.project, interrupted=True)
        except UnavailableError as error:
            way = command("project", "pause", "--project", self.order.project)
            raise UnavailableError(f"{error}. The work may go on: stop it with `{way}`") from None

    def _wait(self, project: ProjectInfo, asked: signals.Interruption) -> Obstacle | None:
        local = not self.settings.url
        with self._workers(project.id) as have_ended:
            stop = progress.wait(
                self._look,
                patience=self.settings.patience,
                leave=lambda: asked.number is not None or have_ended(),
                when_stalled=partial(connection.check_broker, self.settings) if local else None,
            )
            failed = have_ended()
            if asked.number:
                # Before this command's own workers drain, which can take minutes.
                self._pause()
                say(signals.DRAINING if local else "Calls in flight end, and no new one starts.")
        if failed:
            raise CottonError("a service ended before its work was done")
        return stop

    @contextmanager
    def _workers(self, project: str) -> Iterator[Callable[[], bool]]:
        """Those started here serve this project alone. Yields whether they have failed."""
        if not (crew := self.crew):
            yield lambda: False
            return
        from cotton_embedded import services

        others = services.named([name for name in services.PIPELINE if name not in WORKERS])
        with (
            services.in_background(self.settings, others) as ended,
            crew.at_work(self.settings, project),
        ):
            yield lambda: ended.done() or crew.has_ended()
