"""Locale names, as files and people write them, in one BCP 47 spelling."""

import re
import unicodedata
from collections import Counter
from functools import cache, lru_cache

import regex
from babel import Locale, localedata
from babel.core import get_global

from cotton_domain.errors import InputError

_TAG = re.compile(
    r"(?P<language>[a-z]{2,3})(?:-(?P<script>[a-z]{4}))?(?:-(?P<region>[a-z]{2}|\d{3}))?"
    r"(?:-(?P<variant>[a-z]{5,8}))?",
    re.ASCII,
)
_LONGEST_NAME = 80
_COMMON_LETTERS = 30
_MODIFIER_SCRIPTS = {"latin": "Latn", "latn": "Latn", "cyrillic": "Cyrl", "devanagari": "Deva"}
_VARIANTS = {"valencia", "ijekavsk", "ekavsk", "tarask"}
_RETIRED_CODES = {"iw": "he", "in": "id", "ji": "yi"}
_RIGHT_TO_LEFT = {"Adlm", "Arab", "Hebr", "Mand", "Nkoo", "Rohg", "Syrc", "Thaa"}
_UNICODE_SCRIPTS = {
    "Hans": ("Han", "Bopomofo"),
    "Hant": ("Han", "Bopomofo"),
    "Jpan": ("Han", "Hiragana", "Katakana"),
    "Kore": ("Hangul", "Han"),
}
# What Ren'Py, Steam and studios call languages, where CLDR has another name.
_TRADE_NAMES = {
    "schinese": "zh-Hans",
    "tchinese": "zh-Hant",
    "chinese simplified": "zh-Hans",
    "chinese traditional": "zh-Hant",
    "brazilian": "pt-BR",
    "latam": "es-419",
    "koreana": "ko",
    "farsi": "fa",
}
# The languages that games are usually sold in. CLDR has these names, but each in a file of its
# own, and every header and file name would wait for all of them to load.
_OWN_NAMES = {
    "ar": "العربية",
    "bg": "български",
    "ca": "català",
    "cs": "čeština|česky",
    "da": "dansk",
    "de": "Deutsch",
    "el": "Ελληνικά",
    "es": "español|castellano",
    "es-419": "español latinoamericano|español (Latinoamérica)",
    "es-ES": "español (España)",
    "fa": "فارسی",
    "fi": "suomi",
    "fr": "français",
    "he": "עברית",
    "hi": "हिन्दी|हिंदी",
    "hr": "hrvatski",
    "hu": "magyar",
    "id": "Bahasa Indonesia",
    "it": "italiano",
    "ja": "日本語",
    "ko": "한국어",
    "ms": "Bahasa Melayu",
    "nb": "norsk bokmål",
    "nl": "Nederlands",
    "no": "norsk",
    "pl": "polski",
    "pt": "português",
    "pt-BR": "português (Brasil)|português do Brasil|português brasileiro",
    "ro": "română",
    "ru": "русский",
    "sk": "slovenčina",
    "sv": "svenska",
    "th": "ไทย|ภาษาไทย",
    "tr": "Türkçe",
    "uk": "українська",
    "vi": "Tiếng Việt",
    "zh": "中文",
    "zh-Hans": "简体中文|中文 (简体)",
    "zh-Hant": "繁體中文|繁体中文|中文 (繁體)",
}


@lru_cache(maxsize=1024)
def normalize(name: str) -> str:
    """The BCP 47 spelling of a locale code such as `pt_BR`, `DE` or `sr@latin`."""
    tag = _tag(name)
    if tag is not None:
        return tag
    meant = recognise(name)
    advice = f"write {meant}" if meant else "use a code such as de, pt-BR or zh-Hans"
    raise InputError(f"unknown locale {name[:_LONGEST_NAME]!r}: {advice}")


def recognise(name: str) -> str | None:
    """The locale that a code, a language's name or a header such as `French(fr)` stands for."""
    name = name.strip()
    if len(name) > _LONGEST_NAME:
        return None
    tag = _tag(name)
    # Rare languages have codes such as `new`, `min` and `bin`, which name columns and folders.
    if tag and (len(language(tag)) == 2 or nearest_cldr(tag)):
        return tag
    return _named(name) or _labelled(name)


def language(locale: str) -> str:
    return locale.replace("_", "-").partition("-")[0].lower()


@lru_cache(maxsize=1024)
def script(locale: str) -> str | None:
    """The ISO 15924 code of the script that the locale is written in, such as `Cyrl`."""
    base, written, region, _ = _parts(locale)
    likely = get_global("likely_subtags")
    full = likely.get(f"{base}_{region}") or likely.get(base)
    return written or (full.split("_")[1] if full else None)


@lru_cache(maxsize=1024)
def letters(locale: str) -> str:
    """The locale's scripts, to stand in a character class of `regex`. Empty if unknown."""
    code = script(locale) or ""
    properties = "".join(rf"\p{{{name}}}" for name in _UNICODE_SCRIPTS.get(code, (code,)))
    try:
        regex.compile(properties)
    except regex.error:  # ISO 15924 names scripts that Unicode has no property for.
        return ""
    return properties if code else ""


@lru_cache(maxsize=1024)
def same_locale(one: str | None, other: str | None) -> bool:
    """Whether two names differ only by what goes without saying, as `zh-CN` and `zh-Hans` do."""
    return one is not None and other is not None and _in_full(one) == _in_full(other)


@lru_cache(maxsize=1024)
def synonyms(locale: str) -> tuple[str, ...]:
    """The tags that are the same locale, such as `de-DE`, `de` and `de-Latn`. Its own first."""
    base, _, _, variant = _parts(locale)
    others = _in_full(locale) - {base, variant}
    scripts = [part for part in others if len(part) == 4]
    regions = [part for part in others if len(part) < 4]
    tags = (
        "-".join(filter(None, (base, written, region, variant)))
        for written in ("", *scripts)
        for region in ("", *regions)
    )
    return tuple(dict.fromkeys([locale, *(tag for tag in tags if same_locale(tag, locale))]))


def _in_full(name: str) -> set[str]:
    base, *stated = (recognise(name) or name).split("-")
    likely = get_global("likely_subtags")
    usual = likely.get("_".join([base, *stated])) or likely.get(base) or base
    # CLDR takes a bare `pt` to be Brazilian; games that also have `pt-BR` mean Portugal's.
    parts = ["pt", "Latn", "PT"] if base == "pt" else usual.split("_")
    kinds = {len(part) == 4 for part in stated}
    return {base, *stated, *(part for part in parts[1:] if (len(part) == 4) not in kinds)}


@lru_cache(maxsize=256)
def common_letters(locale: str) -> str:
    """Those that are commonest in the names that the language has for languages."""
    cldr, own = nearest_cldr(locale), letters(locale)
    if cldr is None or not own:
        return ""
    found = Counter(regex.findall(f"[{own}]", "".join(cldr.languages.values())))
    return "".join(letter for letter, _ in found.most_common(_COMMON_LETTERS))


def is_rtl(locale: str) -> bool:
    return script(locale) in _RIGHT_TO_LEFT


@lru_cache(256)
def display_name(locale: str) -> str:
    """The name in English, such as `Portuguese (Brazil)`."""
    base, written, region, variant = _parts(locale)
    english = _english()
    details = [
        names.get(code, code)
        for code, names in (
            (written, english.scripts),
            (region, english.territories),
            (variant.upper(), english.variants),
        )
        if code
    ]
    name: str = english.languages.get(base, base)
    return f"{name} ({', '.join(details)})" if details else name


def nearest_cldr(locale: str) -> Locale | None:
    """CLDR's data for the locale, or else for its language."""
    base, written, region, _ = _parts(locale)
    base = "fil" if base == "tl" else base
    for parts in ((base, written, region), (base, region), (base, written), (base,)):
        identifier = "_".join(part for part in parts if part)
        if localedata.exists(identifier):
            return Locale.parse(identifier)
    return None


@cache
def _english() -> Locale:
    return Locale("en")


def _parts(locale: str) -> tuple[str, str, str, str]:
    match = _TAG.fullmatch(locale.replace("_", "-").lower())
    if match is None:
        return language(locale), "", "", ""
    base, written, region, variant = match.groups("")
    return base, written.title(), region.upper(), variant


def _tag(name: str) -> str | None:
    code, _, modifier = name.strip().lower().replace("_", "-").partition("@")
    code = re.sub(r"\.(utf|iso|cp|koi|euc|gb)[\w-]*$", "", code)
    if not _TAG.fullmatch(code):
        return None
    base, written, region, variant = _parts(code)
    base = _RETIRED_CODES.get(base, base)
    if modifier in _MODIFIER_SCRIPTS:
        written = _MODIFIER_SCRIPTS[modifier]
    elif modifier not in ("", "euro"):
        variant = modifier
    english = _english()
    if base not in english.languages and len(base) == 3:
        base = get_global("language_aliases").get(base, base)
    known = (
        base in english.languages
        and base not in ("und", "mul", "zxx")
        and (not written or written in english.scripts)
        and (not region or region in english.territories)
        and (not variant or variant in _VARIANTS)
    )
    return "-".join(part for part in (base, written, region, variant) if part) if known else None


def _words(name: str) -> str:
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold()))
    return " ".join(re.split(r"[\s_(),-]+", plain)).strip()


@cache
def _languages_by_name() -> dict[str, str]:
    """Only languages that CLDR has data for: rare ones have names such as `Male` and `Fang`."""
    written = {language(identifier) for identifier in localedata.locale_identifiers()}
    names = {
        _words(name): code.replace("_", "-")
        for code, name in _english().languages.items()
        if language(code) in written
    }
    own = {_words(name): code for code, each in _OWN_NAMES.items() for name in each.split("|")}
    return own | names | _TRADE_NAMES


@cache
def _regions_by_name() -> dict[str, str]:
    return {_words(name): code for code, name in _english().territories.items()}


def _named(name: str) -> str | None:
    return _languages_by_name().get(_words(name))


def _labelled(name: str) -> str | None:
    """`French(fr)`, `Chinese (Simplified)(zh-Hans)` or `Portuguese (Brazil)`."""
    label, bracket, inner = name.removesuffix(")").rpartition("(")
    if not bracket or not name.endswith(")"):
        return None
    base = _named(label.partition("(")[0])
    tag = _tag(inner)
    if base is None or (tag and language(tag) == language(base)):
        return tag
    region = _regions_by_name().get(_words(inner), inner.strip())
    return _tag(f"{base}-{region}") or tag
