import pytest

from cotton_contracts.events.reading import NamePart
from cotton_contracts.reading import FoundTerm, Notes, Pair
from cotton_contracts.values import Character, GameContext, Line, Term
from cotton_domain.briefing import Briefing
from cotton_domain.carrying import strand
from cotton_domain.glossary import Glossary
from cotton_domain.metrics.consistency import Consistency, Said
from cotton_domain.reading.findings import believed
from cotton_domain.reading.naming import Naming
from cotton_domain.reading.pronouns import departs
from cotton_domain.reading.script import Mentions, Row, parts, picked


def found(lines, *notes, known=()):
    script = {str(n): Row(str(n), line, "Mira") for n, line in enumerate(lines)}
    return believed([(list(script), each) for each in notes], script, known, "en")


def test_only_what_the_script_bears_out_becomes_a_term():
    lines = ["Ask Hope, I hope.", "Swords! My sword and two Ember Blades.", "The mana of {hero}."]
    said = ["Hope", "Sword", "the", "ember blades", "Ember Blade", "Frost Axe", "hero", "Tov"]
    terms = [*(FoundTerm(source=source) for source in said), FoundTerm(source="mana", kind="word")]
    assert [t.source for t in found(lines, Notes(terms=terms)).terms] == [
        "Hope",
        "Ember Blade",
        "mana",
    ]
    assert not found(lines, Notes(terms=terms[3:5]), known=["Ember Blade"]).terms


def test_a_new_line_can_be_said_to_someone_who_speaks_only_in_earlier_ones():
    rows = [Row("old", "Who goes there?", "Tov"), Row("new", "You know me.", "Mira")]
    script, cast = picked(rows, {"new"})
    replies = [(["new"], Notes(addressees={"0": "tov"}))]

    assert list(script) == ["new"]
    assert believed(replies, script, (), "en", cast).addressees == {"new": "Tov"}


def test_a_sentence_is_no_term_but_a_title_may_end_like_one():
    lines = ["Is anyone still alive?", "Kaleh, Nym, help us!", "Who Goes There?", "誰かいる？"]
    terms = found(lines, Notes(terms=[FoundTerm(source=line) for line in lines])).terms
    assert [term.source for term in terms] == ["Who Goes There?"]


def test_a_gender_that_the_parts_disagree_on_stays_unknown():
    def gender(*said):
        notes = (Notes(characters=[Character(name="mira", gender=g, voice="curt")]) for g in said)
        return found(["Go."], *notes).characters[0].gender

    assert (gender("F", "unknown"), gender("female", "male")) == ("female", None)


def test_naming_gets_a_voice_only_for_a_pair_and_an_example_only_where_it_tells_something():
    names = ("Mira", "Oda", "Scout", "Tov")
    rows = [Row(name, f"Ask {name} now.") for name in names]
    cast = [
        Character(name=name, gender=None if name == "Scout" else "female", voice="dry", draft=True)
        for name in names
    ]
    terms = [Term(spellings={"en": (name,)}, draft=True) for name in names]
    briefing = Briefing(Glossary(terms), GameContext(characters=cast))
    naming = Naming("en", "de", briefing, Mentions(rows, names, "en"), {}, {}, {"Oda": "Frag Uda."})

    task = naming.task(NamePart(terms=names, pairs=(Pair(speaker="Tov", addressee="player"),)))

    assert [(card.name, card.voice) for card in task.characters] == [
        ("Mira", None),
        ("Oda", None),
        ("Tov", "dry"),
    ]
    assert [term.source for term in task.terms if term.examples] == ["Oda", "Scout"]


def test_parts_are_bounded_in_lines_and_in_bytes():
    assert [len(p) for p in parts([Row("s", "Go.")] * 700, 20, 8)] == [300, 300, 100]
    assert [len(p) for p in parts([Row("s", "x" * 1000)] * 40, 20, 8)] == [30, 10]


@pytest.mark.parametrize(
    ("lines", "source", "sizes"),
    [(640, "Go.", [320, 320]), (680, "Go.", [300, 300, 80]), (640, "x" * 100, [300, 300, 40])],
)
def test_parts_stretch_a_little_to_save_a_round_of_calls(lines, source, sizes):
    assert [len(part) for part in parts([Row("s", source)] * lines, 20, 2)] == sizes


@pytest.mark.parametrize(
    "text, form, locale, expected",
    [
        ("Kommen Sie mit.", "du", "de", True),
        ("Sie kommt mit.", "du", "de", False),
        ("Dein Schwert.", "Sie", "de-AT", True),
        ("Это ваш меч.", "ты", "ru", True),
        ("Это творог.", "вы", "ru", False),
        ("Je t'attends.", "vous", "fr", True),
        ("Kommen Sie mit.", "friendly", "de", False),
    ],
)
def test_a_line_departs_only_by_a_pronoun_of_another_form(text, form, locale, expected):
    assert departs(text, form, locale) == expected


def test_a_long_scene_has_enough_strands_to_fill_the_slots():
    assert strand(5, 32, is_scene=True) >= 5
    assert 100 / strand(100, 32, is_scene=True) >= 32
    assert strand(20, 32, is_scene=False) == 1


def test_consistency_is_counted_from_the_texts_alone():
    rows = [
        (None, "Brass Key", "Латунный ключ"),
        ("Tov", "Take the Brass Key to Mira.", "Отнеси ты медный ключ Мире."),
        ("Ann", "You gave Mira the Brass Key?", "Вы дали Мире латунный ключ?"),
        ("Tov", "You know Mira.", "Вы знаете Миру."),
        ("Ann", "You do.", "Вам виднее."),
    ]
    said = [Said(Line(source=en, speaker=who), "hall", ru) for who, en, ru in rows]
    same = Consistency.of(said, "en", "ru")
    assert [split.subject for split in same.split_names] == ["Brass Key"]
    assert [split.subject for split in same.split_pairs] == ["Tov to Ann"]
    assert (same.names.total, same.pairs.total) == (2, 2)
