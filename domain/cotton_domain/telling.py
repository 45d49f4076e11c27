"""What a translator would be told of a line, beyond its words and its speaker. Nothing twice."""

import re
from collections.abc import Iterable
from functools import lru_cache

from cotton_contracts.values import GameContext, Line, Verdict

FIELD = re.compile(
    r"""\b(?:(?P<max_length>max[ _-]?(?:length|len|char(?:acter)?s?)|char(?:acter)?[ _-]?limit)
      |(?P<speaker>speaker|(?<!\w[ ])character)|(?P<addressee>addressee|listener))
    [ \t]*+[=:][ \t]*+(?P<value>(?:(?![ ]\w{1,20}=)[^,;\n]){1,100})""",
    re.IGNORECASE | re.VERBOSE,
)
"""A fact that a comment states, as in `speaker=Mira`."""

_LONGEST_KEY = 120
_SAYS_NOTHING = re.compile(r"[\s,;]*+(?:\[\w++\]:?|TRANSLATORS:|Line metadata: lastline)?[\s,;]*+")
_FILE = re.compile(r"(?:[^/\s]++/){2,}([^/\s]++/[^/\s]+\.[a-z]{1,5})")
_WORD = re.compile(r"[A-Z]?[a-z]++|[A-Z]+(?![a-z])|[^\W\dA-Za-z_]++")
_PART = re.compile(r"[^\W_]+")
_RANDOM = re.compile(r"\d[A-Za-z]|^[a-fA-F]*+\d")
_FILLERS = {
    "dialog", "dialogue", "dlg", "entry", "key", "line", "lines", "loc", "message", "msg", "other",
    "plural", "row", "str", "string", "strings", "text", "txt", "unit",
}  # fmt: skip
_KEYS_ARE_NAMES = (None, "unity", "godot", "unreal", "gettext", "dialogue-manager", "xliff",
                   "i18next", "fluent", "java", "yaml", "rails")  # fmt: skip


def note(line: Line) -> str | None:
    """The file's comments without the facts that were taken from them, and Cotton's own hint."""
    if not line.note:
        return line.hint or None
    taken = {line.speaker, line.speaker_id, line.addressee, str(line.max_length)}

    others: dict[str, None] = {}

    def unless_taken(match: re.Match[str]) -> str:
        value = match["value"].strip().strip("\"'")
        if value not in taken and match["speaker"] and line.speaker:
            others[value] = None
        return "" if value in taken or value in others else match[0]

    rows = []
    for row in line.note.split("\n"):
        rest = FIELD.sub(unless_taken, row)
        if not _SAYS_NOTHING.fullmatch(rest):
            rows.append(row if rest == row else re.sub(r"(?<=[,;:]) *[,;]", "", rest).strip(" ,;"))
    also = f"Also said by {', '.join(others)}." if others else None
    return "\n".join(filter(None, [line.hint, *rows, also])) or None


def context(line: Line, key: str, scene: str | None) -> str | None:
    """The key where it says something new, as `ACTOR_GUARD` or `friend_female` does."""
    stated = line.context if line.context != key or _words(key) else None
    if line.engine not in _KEYS_ARE_NAMES or len(key) > _LONGEST_KEY:
        return stated
    is_text = line.source.strip() in key.replace("\\|", "|") and (
        line.engine == "gettext" or key.startswith(line.source.strip() + "#") or " " in key
    )
    if is_text:
        return stated
    new = _words(key) - _words(" ".join(filter(None, [line.speaker, scene, stated])))
    if not new or new <= _words(line.source):
        return stated
    return key if not stated or stated in key else f"{stated} ({key})"


def scene(name: str | None) -> str | None:
    """Where it is a long path, the file and its folder say all that the rest does."""
    return path[1] if name and (path := _FILE.fullmatch(name)) else name


def critique(verdict: Verdict) -> str | None:
    """Low scores follow from a serious issue, and say nothing more of what to mend."""
    if not verdict.critique or not verdict.issues or not all(verdict.gates.values()):
        return verdict.critique
    worst = verdict.issues[0].severity
    start = 0 if worst == "minor" else verdict.critique.find(f"[{worst}]")
    return verdict.critique[max(start, 0) :]


def by_real_names(game: GameContext, lines: Iterable[Line]) -> GameContext:
    """A cast sheet may call a speaker what the file does, `s`, where the model hears of Sylvie."""
    names = {n.speaker_id.casefold(): n.speaker for n in lines if n.speaker_id and n.speaker}
    if not names:
        return game

    def real(name: str) -> str:
        return names.get(name.strip().casefold(), name)

    # Of two entries for one character the last counts, and only a person writes one under an id.
    cards = sorted(game.characters, key=lambda card: real(card.name) != card.name)
    forms = sorted(game.address, key=lambda form: real(form.speaker) != form.speaker)
    renamed = (card.model_copy(update={"name": real(card.name)}) for card in cards)
    address = (
        form.model_copy(
            update={
                "speaker": real(form.speaker),
                "addressee": form.addressee and real(form.addressee),
            }
        )
        for form in forms
    )
    characters = {card.name.casefold(): card for card in renamed}
    return game.model_copy(
        update={"characters": tuple(characters.values()), "address": tuple(address)}
    )


@lru_cache(4096)
def _words(text: str) -> frozenset[str]:
    return frozenset().union(*map(_words_in, _PART.findall(text)))


@lru_cache(4096)
def _words_in(part: str) -> frozenset[str]:
    found = () if _RANDOM.search(part) else map(str.casefold, _WORD.findall(part))
    return frozenset(word for word in found if len(word) > 2 or not word.isascii()) - _FILLERS
