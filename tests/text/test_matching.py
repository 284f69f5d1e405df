import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicehost import lang as language
from voicehost.text.matching import is_echo, is_noise, same_answer


def pairs(lang, text):
    return [(lang, *pair.strip().split(" / ")) for pair in text.split("|")]


SAME = pairs(
    "en",
    """Banana! / banana | um, a banana / banana | banana too / the banana | I said dog / dog |
    seven / 7 | twenty-one / 21 | a hundred / 100 | 1,000 / one thousand | two / too |
    cats / cat | cherries / cherry | cookies / cookie | mice / mouse | glasses / glass |
    tomatoes / tomato | pears / pair | sea / see | knight / night | flour / flower |
    colour / color | ice cream / ice-cream | icecream / ice cream | brocoli / broccoli |
    Spider-Man / spiderman | fish & chips / fish and chips | Zoë / Zoe | dog, dog / dog |
    elefant / elephant | A / a | yes / Yes. | minus five / -5 | tires / tyre | bananna / banana |
    your nose / nose | in the kitchen / kitchen""",
) + pairs(
    "fr",
    """l'abeille / une abeille | l’eau / de l'eau | euh, un chat / chat | chat aussi / le chat |
    ver / verre | vert / vers | mer / mère | vingt / vin | pain / pin | eau / haut | sang / cent |
    sept / 7 | un / 1 | quatre-vingt-dix / 90 | vingt et un / 21 | chevaux / cheval |
    œuf / oeufs | elephant / éléphant | clef / clé | j'ai dit pomme / des pommes |
    ane / âne | foie / fois | seau / sot | cane / canne | renne / reine | ancre / encre |
    sel / selle | lait / laid | cou / coup | chêne / chaîne | mais / mai | the / thé |
    cle / clé | garcon / garçon | voie / voix | conte / compte | tante / tente | dent / dans |
    aux fraises / fraise | à la plage / plage | son chien / le chien""",
)
DIFFERENT = pairs(
    "en",
    """cat / bat | sofa / couch | thirteen / thirty | 13 / 30 | 100 / 1000 | Monday / Sunday |
    desert / dessert | dinner / diner | butter / batter | prince / princess | mustard / custard |
    Austria / Australia | hot dog / dog | red apple / green apple | new / news | tree / three |
    ice / eyes | bus / buzz | 1.5 / 15 | -5 / 5 | vitamin A / vitamin | Mario / Maria | ... / ... |
    11 / 1 | print / prince | tea / teeth""",
) + pairs(
    "fr",
    """poisson / poison | chat / chatte | chat / rat | 10 / 100 | 1 / 11 | deux / douze |
    cheval / cheveux | pain / pont | vert / verte | roue / rue | dessert / désert |
    coussin / cousin | bon / bonne | pomme / pomme de terre | chemin / chant | pâte / pâté |
    bang / bam | grand / grande | fils / fil | ours / ourson | lit / lire | mûre / mer""",
)


@pytest.mark.parametrize(("lang", "a", "b"), SAME)
def test_same(lang, a, b):
    assert same_answer(a, b, lang, plurals_match=True)


@pytest.mark.parametrize(("lang", "a", "b"), DIFFERENT)
def test_different(lang, a, b):
    assert not same_answer(a, b, lang, plurals_match=True)


def test_plurals_can_differ_but_only_where_they_are_heard():
    assert not same_answer("cat", "cats", "en", plurals_match=False)
    assert not same_answer("cheval", "chevaux", "fr", plurals_match=False)
    assert same_answer("pears", "pairs", "en", plurals_match=False)
    assert same_answer("chat", "chats", "fr", plurals_match=False)


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_every_listed_homophone_matches_its_group(lang):
    for group in language.read(lang, "words")["sounds"]["homophones"]:
        first, *others = group.split()
        for word in others:
            assert same_answer(first, word, lang, True), group
            assert same_answer(first, word, lang, False), group


def test_echoes_and_noises_are_told_from_answers():
    assert all(is_echo(text, "en") for text in ("Same!", "yes", "Me too.", "um, the same thing"))
    assert is_echo("moi aussi", "fr")
    assert not is_echo("same, banana", "en")
    assert all(is_noise(text, "en") for text in ("Ha ha ha!", "hahaha", "Hmm.", "", "Ahem"))
    assert not any(is_noise(text, "en") for text in ("hat", "ham", "hi", "Ohio", "Hawaii"))


@given(st.text(max_size=30), st.text(max_size=30), st.sampled_from(["en", "fr"]), st.booleans())
def test_any_text_compares_the_same_both_ways(a, b, lang, plurals):
    assert same_answer(a, b, lang, plurals) == same_answer(b, a, lang, plurals)
