"""Whether a text is the source again: bare, or with a mark as stand-in translators write it."""

import unicodedata

import regex

from cotton_domain import locales

WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|\p{L}[\p{L}\p{M}]*(?:['’]\p{L}+)*")
_END_MARKS = regex.compile(r"[\s\p{Terminal_Punctuation}…¿¡]+")
_MARK = regex.compile(r"[\[\]{}<>«»‹›⟦⟧⟪⟫【】#*_@|\p{S}]")
_ACCENT = regex.compile(r"\p{M}")


def is_bare(source: str, text: str) -> bool:
    """The same words, whatever the spaces, commas and end marks."""
    if source[:1] != text[:1] and not (_END_MARKS.match(source) or _END_MARKS.match(text)):
        return False
    return _END_MARKS.sub("", source) == _END_MARKS.sub("", text)


def is_marked(source: str, text: str, locale: str) -> bool:
    """`[de] Take it.`, `«Ţàķé îţ.»` or `.ti ekaT`: nobody will take it for a translation."""
    if source.strip() in text:
        return not is_bare(source, text)
    own, words = WORD.findall(source), WORD.findall(text)
    if not words:
        return False
    known = set(map(_plain, own))
    carried = [word for word in words if (plain := _plain(word)) in known or plain[::-1] in known]
    if 2 * len(carried) < min(len(words), len(own)):
        return False
    spelled = {*own, *map(str.lower, own), *map(str.capitalize, own)}
    edges = text.strip()[0] + text.strip()[-1]
    return (
        2 * sum(word not in spelled for word in carried) > len(carried)
        or words[::-1] == own != words
        or words[0].lower() in {locales.language(locale), locale.lower().replace("-", "")} - known
        or any(mark not in source for mark in _MARK.findall(edges))
    )


def _plain(word: str) -> str:
    if word.isascii():
        return word.lower()
    return _ACCENT.sub("", unicodedata.normalize("NFD", word.lower())).replace("đ", "d")
