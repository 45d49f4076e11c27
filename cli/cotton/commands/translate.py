from pathlib import Path
from typing import Annotated

import typer

from cotton import file_options, fit_options, project_options


def register(app: typer.Typer) -> None:
    app.command()(translate)


def translate(
    context: typer.Context,
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FILE...]",
            help="A game's text files, or folders. Default: those of cotton.toml, in place.",
        ),
    ] = None,
    to: Annotated[
        list[str] | None,
        typer.Option(metavar="LOCALES", help="The target locales, such as de,pt-BR."),
    ] = None,
    out: project_options.Out = None,
    source_locale: Annotated[
        str | None,
        typer.Option("--from", metavar="LOCALE", help="The source's locale. Default: en."),
    ] = None,
    project: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Holds the lines, their history and a budget."),
    ] = None,
    exclude: file_options.Exclude = None,
    glossary: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Terms, as CSV, XLSX, TBX or PO.")
    ] = None,
    characters: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A sheet of name, gender, voice and note.")
    ] = None,
    description: Annotated[
        str | None, typer.Option(metavar="TEXT", help="What the game is. @FILE reads a file.")
    ] = None,
    styles: Annotated[
        list[str] | None,
        typer.Option(
            "--style", metavar="LOCALE=TEXT", help="A style guide, or LOCALE=@FILE; repeatable."
        ),
    ] = None,
    pivot: Annotated[
        bool | None, typer.Option("--pivot/--no-pivot", help="Translate by way of en-US.")
    ] = None,
    read_through: project_options.ReadThrough = None,
    look_first: Annotated[bool, typer.Option("--look-first", hidden=True)] = False,
    budget: Annotated[
        str | None, typer.Option(metavar="USD", help="The most that the project may cost, in all.")
    ] = None,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Only tell the likely tokens and cost.")
    ] = False,
    model: project_options.Model = None,
    yes: project_options.Yes = False,
    approved_only: project_options.ApprovedOnly = False,
    fonts: fit_options.Fonts = None,
    boxes: fit_options.Boxes = None,
    placeholder_width: fit_options.PlaceholderWidth = None,
    fit: fit_options.Switch = None,
    patterns: file_options.Patterns = None,
    format: file_options.Format = None,
    encoding: file_options.Encoding = None,
    sheet: file_options.Sheet = None,
    columns: file_options.Columns = None,
    keys: file_options.Keys = None,
    as_json: project_options.AsJson = False,
) -> None:
    """Translate files, check every line, and export them.

    Run it again to carry on, or after a patch: only new and changed lines are paid for.
    Exits 3 if lines need review, and 4 if a credential, the budget or a pause stopped the work.
    """
    from cotton_adapters.settings import load_settings
    from cotton_embedded.worker_process import crew_for

    settings = load_settings(model=model, read_through=look_first or read_through)
    # Before the other imports, since the workers take as long to load as the command does.
    crew = None if estimate else context.with_resource(crew_for(settings))

    from cotton import sources, summary, translating
    from cotton.terminal import show
    from cotton_adapters.game_settings import Game
    from cotton_application.stated_fit import StatedFit
    from cotton_contracts.api.projects import ImportOptions
    from cotton_domain import locales, markup, money
    from cotton_domain.errors import InputError

    pseudo = settings.kind == "pseudo"
    if settings.url and model and not pseudo:
        raise InputError(
            "the Cotton at COTTON_URL has its own model: leave out --model, "
            "or name another with `cotton project model`"
        )
    read = file_options.read_options(format, encoding, sheet, columns, keys)
    if files and not to:
        raise InputError("name the target locales with --to, such as --to de,pt-BR")
    targets = sources.target_locales(to) if to else ()
    game, repository = (
        Game(locales=targets, source_locale=locales.normalize(source_locale or "en")),
        None,
    )
    if not files:
        repository = sources.repository(
            read, locales=targets, exclude=exclude or (), out=out, release=approved_only
        )
        game, read = repository.settings, repository.options
        if source_locale and locales.normalize(source_locale) != game.source_locale:
            raise InputError("--from differs from cotton.toml: set source_locale there")
    patterns = patterns or list(game.patterns)
    markup.validate_patterns(patterns)
    options = ImportOptions(
        source_locale=game.source_locale,
        kind=None if settings.url and not pseudo else settings.kind,
        locales=game.locales,
        pivot=pivot,
        read_through=settings.read_through if "read_through" in settings.model_fields_set else None,
        look_first=look_first,
        patterns=tuple(patterns) if patterns else None,
        budget_usd=None if budget is None else money.to_usd(money.from_usd(budget)),
        description=game.description if description is None else sources.text_or_file(description),
        styles=game.styles | sources.style_guides(styles or ()),
        rules=settings.stated_rules(),
        read=read,
        configured_model=not settings.url,
        leave_local=bool(model),
        dry_run=estimate,
    )
    name = project_options.of_kind(game.project if project is None else project, settings.kind)
    order = translating.prepare(
        name,
        repository or files or [],
        options,
        glossary=glossary,
        characters=characters,
        out=out or project_options.OUT,
        exclude=exclude or (),
        fit=StatedFit(fonts, boxes, placeholder_width, fit),
    )
    if estimate:
        result = translating.estimate(order, settings)
        assert result.estimate
        if as_json:
            print(result.estimate.model_dump_json())
        else:
            show(*summary.imported(result), *summary.estimated(result.estimate))
        return
    with translating.ready(order, settings, crew, download=yes) as run:
        outcome = run.carry_out(approved_only=approved_only)
    info = outcome.project
    if as_json:
        print(outcome.drafts.model_dump_json() if outcome.drafts else summary.as_json(info.counts))
    elif outcome.drafts:
        show(*summary.read(info, outcome.drafts, outcome.delivered), outcome.cost)
    else:
        show(
            *summary.statuses(info),
            outcome.cost,
            *summary.exported(info, outcome.delivered, approved_only),
            *summary.to_review(info),
            *summary.held(info),
        )
    if outcome.stop:
        raise summary.error(outcome.stop, info)
    if info.counts.needs_review and not look_first:
        raise typer.Exit(summary.TO_REVIEW)
