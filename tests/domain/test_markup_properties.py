"""What holds for every parser, on any text."""

import random
import re
import shutil
import subprocess
from itertools import pairwise

import polib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cotton_contracts.values import Line
from cotton_domain import markup, plurals
from cotton_domain.markup.reading import choose_dialects, reader
from cotton_domain.markup.tokens import Source
from cotton_domain.pseudo import pseudolocalise
from tests.domain.gating import errors

# For each dialect: its engine, and whole pieces of markup that a translation must keep.
DIALECTS = {
    "printf": (None, ["%s", "%d", "%.2f"]),
    "braces": (None, ["{name}", "{0}", "{1:N2}", "{}"]),
    "icu": (None, ["{n, plural, =0 {no} one {a key} other {# keys}}", "{g, select, other {{x}}}"]),
    "smart": ("unity", ["{n:plural:a key|{} keys}", "{g:choose(m|f):{a}|{a}}", "{0}"]),
    "unreal": ("unreal", ['{n}|plural(one=a key,other="{n}, keys")', "{A B}", "<Em>x</>"]),
    "yarn": ("yarn", ['[plural value={0} one="a" other="% b" /]', "[wave]x[/wave]", "[p=1/]"]),
    "renpy": ("renpy", ["[a.b[0]!t]", "{b}x{/b}", "{nw}", "{color=#f00}x{/color}"]),
    "bbcode": ("godot", ["[b]x[/b]", "[color=red]x[/color]", "[img]a.png[/img]"]),
    "richtext": ("xliff", ["<b>x</b>", '<ph id="1"/>', '<span color="red">x</span>']),
    "fluent": ("fluent", ["{ $a }", "{ -b }", "{ $n ->\n [one] a\n *[other] { $n } b\n}"]),
    "i18next": ("i18next", ["{{a}}", "{{- b}}", "$t(c)", "<0>x</0>"]),
    "rpgmaker": (None, [r"\C[2]", r"\N[1]", r"\I[7]", "<Face:miller>"]),
    "variables": (None, ["$unit.name|", "$NAME$", "%TITLE%", "§a"]),
}
SYNTAX = [*"{}[]<>()%$\\|/=,:#*'\"`&\n 1as【", "{{", "}}", "</", "->", "other"]
LOCALES = st.sampled_from(["de", "ru", "ja", "ar", "fr", "pl"])
few = settings(max_examples=25)
each_dialect = pytest.mark.parametrize("name", DIALECTS)


def well_formed(name):
    words = st.sampled_from(["word", "Tür", "鍵", "two words."])
    pieces = st.sampled_from(DIALECTS[name][1])
    return st.lists(st.tuples(words, pieces), min_size=1, max_size=4)


def joined(pairs):
    return " ".join(part for pair in pairs for part in pair)


def noise(name):
    pieces = DIALECTS[name][1]
    shards = [shard for piece in pieces for shard in re.findall(r"\W*\w*", piece)]
    return st.lists(st.sampled_from(SYNTAX + pieces + shards), max_size=12).map("".join)


@each_dialect
@few
@given(data=st.data())
def test_any_text_is_read_and_its_spans_lie_in_order(name, data):
    engine, text = DIALECTS[name][0], data.draw(noise(name))
    source = data.draw(noise(name) | well_formed(name).map(joined))
    errors(source, text, engine=engine, max_length=5)
    spans = markup.spans(Line(source=source, engine=engine), text)
    assert all(start < end for start, end in spans)
    assert all(a <= b for a, b in pairwise([0, *(at for span in spans for at in span), len(text)]))


@each_dialect
@few
@given(data=st.data())
def test_prose_that_shares_its_dialects_gets_those_that_it_would_choose(name, data):
    def told(dialects):
        return [(marks, getattr(r, "func", r), getattr(r, "args", ())) for marks, r in dialects]

    engine = data.draw(st.sampled_from([DIALECTS[name][0], "ink", "harlowe", "java", "gettext"]))
    kept = data.draw(st.sets(st.sampled_from("{}[<%$&§/\\"), max_size=2))
    source = "".join(c for c in data.draw(noise(name)) if c in kept or c not in "{}[<%$&§/\\")

    chosen = choose_dialects(Source(source, engine, ()), ())
    assert told(reader(Line(source=source, engine=engine)).dialects) == told(chosen)


@each_dialect
@few
@given(data=st.data(), locale=LOCALES)
def test_pseudo_text_is_longer_and_passes_the_gates(name, data, locale):
    engine, source = DIALECTS[name][0], joined(data.draw(well_formed(name)))
    text = pseudolocalise(Line(source=source, engine=engine), locale)
    assert len(text) > len(source)
    assert errors(source, text, locale, engine=engine) == ""


@each_dialect
@few
@given(data=st.data(), locale=LOCALES)
def test_pseudo_text_passes_even_where_the_source_is_malformed(name, data, locale):
    engine, source = DIALECTS[name][0], data.draw(noise(name))
    text = pseudolocalise(Line(source=source, engine=engine), locale)
    assert errors(source, text, locale, engine=engine) == ""


@each_dialect
@few
@given(data=st.data())
def test_losing_any_piece_of_markup_is_an_error(name, data):
    engine, pairs = DIALECTS[name][0], data.draw(well_formed(name))
    lost = data.draw(st.sampled_from(pairs))[1]
    text = joined((word, "" if piece == lost else piece) for word, piece in pairs)
    assert errors(joined(pairs), joined(pairs), engine=engine) == ""
    assert errors(joined(pairs), text, engine=engine, by_model=True) != ""


def test_pseudo_text_fills_every_form_and_leaves_bare_markup_alone():
    line = Line(source="One torch\n", source_plural="{n} torches\n")
    assert pseudolocalise(line, "ru") == dict.fromkeys(
        ("one", "few", "many"), "«{n} ţöŕçĥéš ···»\n"
    )
    assert pseudolocalise(Line(source="<Portrait:old_miller>"), "de") == "<Portrait:old_miller>"


@each_dialect
@pytest.mark.timeout(60)
def test_a_long_run_of_unfinished_markup_is_read_to_its_end(name):
    """Reading the rest again from each opening would take far longer than the timeout."""
    engine, (piece, *_) = DIALECTS[name]
    opening = piece[: len(piece) // 2] + " _" * 30
    assert errors(piece, opening * 10_000, engine=engine) != ""


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="msgfmt is not installed")
@pytest.mark.parametrize("locale", ["de", "ru", "ja"])
def test_msgfmt_accepts_whatever_passes_the_gates(locale, tmp_path):
    pieces = {
        "c-format": ["%s", "%d", "%1$s", "%2$d", "%ld", "%u", "%*d", "%.1f", "%c", "%%", "%"],
        "python-format": ["%s", "%d", "%(a)s", "%(n)d", "%(a)d", "%r", "%x", "%%", "%"],
        "python-brace-format": ["{a}", "{n}", "{0}", "{a:>3}", "{a.b}", "{}", "{{", "{", "}"],
    }
    chance, forms = random.Random(locale), plurals.gettext_forms(locale)
    catalog = polib.POFile()
    catalog.metadata = {
        "Content-Type": "text/plain; charset=UTF-8",
        "Plural-Forms": plurals.gettext_header(locale),
    }
    for number in range(1200):
        flag = chance.choice(list(pieces))
        choices = [*pieces[flag], "\n", " x "]
        parts = chance.choices(choices, k=chance.randint(1, 3))
        source, changed = "".join(parts), list(parts)
        changed[chance.randrange(len(parts))] = chance.choice(["", *choices])
        text = "".join(chance.sample(changed, len(changed)) if number % 3 else changed)
        entry = polib.POEntry(msgctxt=str(number), msgid=source, flags=[flag])
        if number % 2:
            text = dict.fromkeys(forms, source) | {chance.choice(forms): text}
            entry.msgid_plural, entry.msgstr_plural = source, dict(enumerate(text.values()))
        else:
            entry.msgstr = text
        line = {"source_plural": entry.msgid_plural or None, "engine": "gettext", "flags": (flag,)}
        if not errors(source, text, locale, **line):
            catalog.append(entry)
    catalog.save(tmp_path / "game.po")
    command = ["msgfmt", "-c", "-o", "game.mo", "game.po"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert 100 < len(catalog) < 1000
