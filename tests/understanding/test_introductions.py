import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicehost.dialogue.understanding import LONGEST_NAME, ME, introductions


def shown(text, lang, typed, known=()):
    """As "5: Ana, Ben / Cleo, me ? unread"."""
    found = introductions(text, lang, typed, known)
    if found is None:
        return None
    teams = (", ".join(n if n != ME else "me" for n in t) for t in found.teams or [found.names])
    count = "" if found.count is None else f"{found.count}: "
    return f"{count}{' / '.join(teams)}{''.join(f' ? {piece}' for piece in found.unread)}".strip()


def cases(table):
    rows = (row.strip().split(" => ") for row in table.strip().splitlines())
    return [(text[:2], text[3:], meant) for text, meant in rows]


@pytest.mark.parametrize("typed", [True, False])
@pytest.mark.parametrize(
    ("lang", "text", "meant"),
    cases("""
    en five with grandma => 5: Grandma
    en There are four of us: Ana, Ben, Cleo and Dan. => 4: Ana, Ben, Cleo, Dan
    en Ana, Ben and Cleo, so that's three => 3: Ana, Ben, Cleo
    en two adults and three kids => 5:
    en six of us, four adults and two children => 6:
    en four plus Grandma => 5: Grandma
    en two against two => 4:
    en Mum, Dad, Grandma, Lily and me => Mum, Dad, Grandma, Lily, me
    en me, my wife Sarah, our son Tom and Grandad => me, Sarah, Tom, Grandad
    en I'm Sarah, this is Tom, and that's Grandma, Lily and Max => Sarah, Tom, Grandma, Lily, Max
    en Hi, my name is Jo and I'm playing with Sam and Kim => Jo, Sam, Kim
    en Tom, Lily and me, I'm Sarah => Tom, Lily, Sarah
    en So we've got Priya, Oluwaseun, Xiu and over there is Bob => Priya, Oluwaseun, Xiu, Bob
    en Okay it's Ana, Ben, Cleo and Dan playing tonight => Ana, Ben, Cleo, Dan
    en Ana Ben Cleo Dan => Ana, Ben, Cleo, Dan
    en ana ben cleo and dan => Ana, Ben, Cleo, Dan
    en Mary Jane Smith, Uncle Bob, Mrs. Patel and Dan => Mary Jane Smith, Uncle Bob, Mrs Patel, Dan
    en Jean-Paul, O'Brien, Tom A and Tom B => Jean-Paul, O'Brien, Tom A, Tom B
    en Will, May, Mark and Rose => Will, May, Mark, Rose
    en Grandma Jo, Grandpa Joe, Ben and Dan => Grandma Jo, Grandpa Joe, Ben, Dan
    en Ana and Ben against Cleo and Dan => Ana, Ben / Cleo, Dan
    en Ana Ben versus Cleo Dan => Ana, Ben / Cleo, Dan
    en Ana with Ben, Cleo with Dan => Ana, Ben / Cleo, Dan
    en Ana with Ben and Cleo with Dan => Ana, Ben / Cleo, Dan
    en Ana and Ben, Cleo and Dan, and Eve and Fred => Ana, Ben / Cleo, Dan / Eve, Fred
    en Dad and me against Mum and Lily => Dad, me / Mum, Lily
    en I'm with Dad, and Mum is with Lily => me, Dad / Mum, Lily
    en Team one is Ana and Ben, team two is Cleo and Dan => Ana, Ben / Cleo, Dan
    en Ana, Ben, Cleo and my brother => Ana, Ben, Cleo ? my brother
    en Ana, Ben, Cleo and Lily who is seven => Ana, Ben, Cleo, Lily
    fr on est cinq avec mamie => 5: Mamie
    fr On est quatre : Léa, Hugo, Papa et moi. => 4: Léa, Hugo, Papa, me
    fr deux adultes et un enfant => 3:
    fr Moi c'est Léa, lui c'est Jean-Paul, et voici Tonton Marc => Léa, Jean-Paul, Tonton Marc
    fr Alors il y a ma femme Claire, mon fils Noé et moi => Claire, Noé, me
    fr Je m'appelle Inès et je joue avec Ben et Zoé => Inès, Ben, Zoé
    fr Anna et Paul contre Chloé et Hugo => Anna, Paul / Chloé, Hugo
    fr Jean de Florette, Manon, Ugolin et César => Jean de Florette, Manon, Ugolin, César
    fr Jean Pierre, Marie Claire, Luc et Léa => Jean Pierre, Marie Claire, Luc, Léa
    """),
)
def test_people_introduce_themselves_in_any_order(lang, text, meant, typed):
    assert shown(text, lang, typed) == meant


@pytest.mark.parametrize("typed", [True, False])
@pytest.mark.parametrize(
    ("lang", "text"),
    [
        (row[:2], text.strip())
        for row in """
        en sit down, be quiet and listen | Yeah, cool, love it | put Lily with Grandma
        en Tom, put that down and come here | pass the crisps, please | wait, wait, hang on
        en I'm hungry | this is great | it's five o'clock | one second | give me two minutes
        en Lily, Max, stop fighting | who wants tea, coffee or juice? | ok, right, so
        en Lily is seven | play to ten | best of three | two teams | I'm blind | me too
        en eat, drink and be merry | hurry up, children | one of you sit here | I'm starving
        fr asseyez-vous, taisez-vous et écoutez | ouais, super, nickel | mets Léa avec mamie
        fr Hugo, range ça et viens ici | deux secondes | il est huit heures | c'est génial
        fr un café et une tisane | Léa a sept ans | on joue en dix points | je suis fatiguée
        """.strip().splitlines()
        for row in [row.strip()]
        for text in row[3:].split("|")
    ],
)
def test_talk_introduces_nobody(lang, text, typed):
    assert shown(text, lang, typed) is None


def test_a_spoken_list_of_things_is_no_list_of_names():
    assert shown("Olives, hummus and breadsticks.", "en", typed=False) is None
    assert shown("olives hummus and breadsticks", "en", typed=False) is None


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Ana, Ben, Cleo, 🐑", "Ana, Ben, Cleo ? 🐑"),
        ("Margo, Ben, Piper, Dan", "Margo, Ben, Piper, Dan"),
        ("McKenzie, deShawn, DJ, zoé", "McKenzie, deShawn, DJ, Zoé"),
        ("Ana,Ben/Cleo,Dan", "Ana, Ben / Cleo, Dan"),
        ("Ana & Ben vs Cleo & Dan", "Ana, Ben / Cleo, Dan"),
        ("Player 1, Player 2, R2D2", "Player 1, Player 2, R2D2"),
        ("李明, Мария, محمد", "李明, Мария, محمد"),
        ("Ana, Ben, Cleo, Pause", "Ana, Ben, Cleo ? Pause"),
        ("Zorg, Blip, Fnord", "Zorg, Blip, Fnord"),
    ],
)
def test_typed_names_stay_as_typed(text, meant):
    assert shown(text, "en", typed=True, known=("Mango", "Pepper", "Jon")) == meant


def test_spoken_names_keep_the_spelling_that_is_known():
    known = ("Sara", "Chloé", "Jon", "Ben")
    heard = shown("Sarah and Chloe against John and Ben.", "en", False, known)
    assert heard == "Sara, Chloé / Jon, Ben"
    assert shown("Sara, Chloé, John, Ben", "en", True, known) == "Sara, Chloé, John, Ben"


WORDS = "Ana Ben me and with against five I'm 🐑 , / . de Uncle the et moi contre plus 7"


@given(
    st.sampled_from(["en", "fr"]),
    st.booleans(),
    st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=3), max_size=14),
)
def test_any_line_gives_usable_names_or_nothing(lang, typed, words):
    if found := introductions(" ".join(words), lang, typed):
        assert all(len(name) <= LONGEST_NAME and name.isprintable() for name in found.names)
        assert not found.teams or sum(found.teams, ()) == found.names
