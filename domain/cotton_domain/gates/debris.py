"""What a model writes around a translation: notes, labels, Markdown, or no end of words."""

from collections.abc import Iterator

import regex

from cotton_contracts.values import Finding, Line
from cotton_domain.gates.findings import slip
from cotton_domain.markup.tokens import quote

GATE = "debris"

_TIMES, _SPARE = 4, 100
"""A text may be so many times as long as its source, and so many bytes more."""
_MARKDOWN = regex.compile(r"```|^`(?=[^`]++`$)|\*\*(?=\w[^*]*+(?<!\s)\*\*)")
_NOTE = regex.compile(
    r"(?:^|(?<=[(\[*\n])|(?<=[.!?。] ))"
    r"(?:(?:translator['’]?s? |translation |TL )?note|T/N|(?:\w++ )?translation|explanation"
    r"|literally|lit\.|alternatively|here is the translation) ?:",
    regex.IGNORECASE,
)
_LABEL = regex.compile(
    r"^(?:Übersetzung|Traduction|Traducción|Tradução|Traduzione|Tłumaczenie|Vertaling|Çeviri"
    r"|Перевод|Переклад|翻[訳译譯]|[訳译譯]文|번역) ?[:：]"
)
_GLOSS = regex.compile(r"(?<=[.!?。！？] ?)[(（][^():：]{1,30}[:：][^()）]++[)）]\.?$")
"""A note in any language: a last bracket that starts with a label."""
_PROTOCOL = regex.compile(r"""<\|\w++\|>|^\{\s*+"\w++"\s*+:|\\u\p{AHex}{4}|\\["n]""")
_TOLD = regex.compile(
    r"\[(?:minor|major|critical)\]|\b(?:speaker|addressee|critique|max_length) ?[:=]",
    regex.IGNORECASE,
)
_SHORTEST_NOTE = 12
_QUOTED = regex.compile(r'"[^"]*+"|„[^„“]*+“|“[^“”]*+”')
_QUOTES = regex.compile(r"[\p{Quotation_Mark}--['’]]|^\W*['’(（—–―-]", regex.V1)


def check(source: str, text: str) -> Iterator[Finding]:
    """Both texts come without their markup."""
    if (
        ("`" in text or "*" in text)
        and (mark := _MARKDOWN.search(text))
        and mark[0][0] not in source
    ):
        yield slip(GATE, f"Remove the Markdown, {mark[0]}. Give only the translation.")
    colons = source.count(":") + source.count("：")
    if text.count(":") + text.count("：") > colons and (note := _note(source, text)):
        yield slip(GATE, f"Remove {quote(note)}. Give only the translation.")
    if _is_beside(source, text):
        yield slip(GATE, "Remove the copy of the source. Give only the translation.")
    if _QUOTED.fullmatch(text) and not _QUOTES.search(source):
        yield slip(GATE, "Remove the quotation marks around the text: the source has none.")
    if len(text) > _TIMES * len(source.encode(errors="replace")) + _SPARE:
        yield slip(
            GATE,
            f"The text has {len(text):,} characters and the source has {len(source):,}. "
            "Give only the translation, once.",
        )


def check_raw(source: str, text: str) -> Iterator[Finding]:
    """With their markup. A chat template's marks and JSON's own escapes can leak into a text."""
    if (leak := _PROTOCOL.search(text)) and leak[0][0] not in source and "¥" not in source:
        yield slip(GATE, f"{quote(leak[0])} is not text. Write the plain characters.")


def check_told(line: Line, text: str) -> Iterator[Finding]:
    """What the model was told of a line, such as who speaks it, is no part of its text."""
    source = f"{line.source}\n{line.source_plural or ''}".casefold()
    if copied := next((part for part in _told(line, text) if part.casefold() not in source), None):
        yield slip(GATE, f"Remove {quote(copied)} and its label. Give only the translation.")


def _told(line: Line, text: str) -> Iterator[str]:
    marks = [mark for mark in ":：=[(（" if text.count(mark) > line.source.count(mark)]
    if marks and (label := _TOLD.search(text)):
        yield label[0].rstrip(" :=")
    for name in filter(None, (line.speaker, line.addressee) if marks else ()):
        opens = text.startswith((f"{name}:", f"{name}：", f"[{name}]", f"({name})"))
        follows = text.endswith(f": {name}") and line.source.endswith((".", "!", "?", "。"))
        if opens or follows or text.endswith((f"({name})", f"（{name}）", f"[{name}]")):
            yield name
    for note in (line.note, line.hint):
        if note and len(note) >= _SHORTEST_NOTE and note in text and note != text.strip():
            yield note


def _note(source: str, text: str) -> str | None:
    if label := source not in text and _LABEL.match(text):
        return label[0]
    bracketed = "(" in source or "（" in source
    note = _NOTE.search(text) or (None if bracketed else _GLOSS.search(text))
    return text[note.start() :] if note else None


def _is_beside(source: str, text: str) -> bool:
    """`Text (source)` or `source -> text`. After a name, its original may stand."""
    if not source.endswith((".", "!", "?", "。")) or source not in text:
        return False
    before, _, after = (part.strip() for part in text.partition(source))
    glossed = after in (")", "）") and before.rstrip(" (（").endswith((".", "!", "?", "。"))
    return glossed or (not before and after.startswith(("->", "→", "=>")))
