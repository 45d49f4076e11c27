"""Which of a project's files an uploaded one is."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import accumulate, groupby

from cotton_adapters.store import Store
from cotton_application import files
from cotton_contracts.events.projects import FileImported
from cotton_domain import namesakes
from cotton_domain.errors import InputError
from cotton_domain.workspace import Project
from cotton_formats.document import Document, SourceFile
from cotton_formats.entries import neutral_name
from cotton_projections import file_lines

_LINES_AT_ONCE = 10_000


class KnownFiles:
    def __init__(self, store: Store, project: Project, names: Sequence[str]) -> None:
        self._store = store
        self._project = project
        self.imports = files.last_imports(store, project, names)
        self.exported_as = {self._neutral(last): name for name, last in self.imports.items()}
        """Each file by what its exports are called."""
        first = {self._neutral(last, name): name for name, last in self.imports.items()}
        self._names = first | self.exported_as

    def named(self, neutral: str) -> str | None:
        """One that exports to the same path is the same file."""
        return self._names.get(neutral)

    def check_is_version(
        self, name: str, file: SourceFile, document: Document, origin: str | None
    ) -> None:
        """Taking one file for another would retire all of its lines, and replace its exports."""
        last = self.imports[name]
        if last.sha256 == sha256(file.data).hexdigest() or (origin and origin == last.origin):
            return
        old, new = self._sources([name]).get(name, {}), _sources(document)
        if namesakes.is_another_file(old, new, is_elsewhere=bool(origin and last.origin)):
            where = f" (from {last.origin})" if last.origin else ""
            raise InputError(
                f"the project has another {name}{where}, which shares next to no line with this "
                "one. To keep both, give the folder that holds both, or another --project. "
                f"To replace it, first run `cotton project remove {name}`"
            )

    def earlier_names(self, new: Mapping[str, Document], absent: Sequence[str]) -> dict[str, str]:
        """By their names, the new files that are absent ones under another name."""
        if not new or not absent:
            return {}
        owners: dict[str, list[str]] = {}
        size = {}
        for name, document in new.items():
            texts = set(_sources(document).values())
            size[name] = len(texts)
            for text in texts:
                owners.setdefault(text, []).append(name)
        found = []
        for earlier, texts in self._texts(absent):
            shared = Counter(owner for text in texts for owner in owners.get(text, ()))
            found += [
                (count / max(sizes), earlier, name)
                for name, count in shared.most_common(3)
                if namesakes.is_version(earlier, name, count, sizes := (len(texts), size[name]))
            ]
        pairs: dict[str, str] = {}
        free = set(absent)
        for _, earlier, name in sorted(found, reverse=True):
            if name not in pairs and earlier in free:
                pairs[name] = earlier
                free.remove(earlier)
        return pairs

    def _texts(self, names: Sequence[str]) -> Iterator[tuple[str, set[str]]]:
        """Read a few files at a time, since together they can be most of a game."""
        ends = accumulate(self.imports[name].lines for name in names)
        pages = {name: end // _LINES_AT_ONCE for name, end in zip(names, ends, strict=True)}
        for _, page in groupby(names, pages.get):
            for name, lines in self._sources(list(page)).items():
                yield name, set(lines.values())

    def _sources(self, names: Sequence[str]) -> dict[str, dict[str, str]]:
        """A locale that this import adds has no lines yet."""
        for locale in self._project.locales:
            if found := file_lines.sources(self._store, self._project.id, names, locale):
                return found
        return {}

    def _neutral(self, last: FileImported, name: str | None = None) -> str:
        name, locale = name or last.uploaded_as or last.file, self._project.source_locale
        return neutral_name(SourceFile(name, b"", locale, locale_hint=last.locale_hint))


def _sources(document: Document) -> dict[str, str]:
    return {unit.key: unit.line.source for unit in document.units}
