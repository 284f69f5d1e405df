"""A file gives the cards that its author sees, or says how it was read."""

import pytest

from voicehost.cli.flags import own_decks
from voicehost.decks import read_deck, shipped_decks, shipped_packs
from voicehost.decks.shipped import all_shipped_decks
from voicehost.system.errors import BadInput


def themes(deck):
    return {t.text: [a[0] for a in t.answers] for card in deck.cards for t in card.themes}


def said(deck):
    return "\n".join(deck.warnings + deck.notes)


LINES = ["UN LÉGUME", "A child’s toy", "LEGO®", "Un gâteau à Noël", "ÉTÉ", "« Bonjour »", "Zoé"]
LINES += ["Un cœur", "Under £5", "Moins de 5 €", "It’s 30°", "Ça va…", "A piñata", "Où est-il ?"]


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman", "cp850", "iso8859_15"])
def test_an_encoding_is_recognised(write, encoding):
    lines = [line for line in LINES if line.encode(encoding, "ignore").decode(encoding) == line]
    assert list(themes(read_deck(write("d.txt", "\n".join(lines), encoding)))) == lines


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman", "cp850", "iso8859_15"])
@pytest.mark.parametrize("line", ["A Pokémon", "Chloé", "Ça ronfle"])
def test_a_guessed_encoding_draws_the_first_warning_of_a_game(write, capsys, line, encoding):
    write("a.txt", "A pet\n" * 9)
    (deck,) = own_decks([write("b.txt", f"A tree\n{line}", encoding).parent])
    first, *_, last = capsys.readouterr().err.splitlines()
    (as_read,) = (word for word in list(themes(deck))[-1].split() if not word.isascii())
    assert "b.txt: the file does not say how its accents are encoded" in first
    assert f'"{as_read}"' in first and "save the file as UTF-8" in first
    assert "has 6 more" in last


def test_an_accent_far_down_a_file_counts(write):
    deck = read_deck(write("d.txt", "# A comment\n" * 30_000 + "Noël"))
    assert list(themes(deck)) == ["Noël"]


def test_utf_8_that_was_saved_again_as_windows_text_is_mended(write):
    garbled = "\n".join(LINES).encode().decode("cp1252")
    deck = read_deck(write("d.txt", f"Café\n{garbled}"))
    assert (list(themes(deck)), said(deck)) == (["Café", *LINES], "")


@pytest.mark.parametrize("first", ["utf-8", "utf-8-sig"])
def test_a_file_in_utf_8_and_windows_text_is_read_whole(write, first):
    added = "\nUn bébé\nUne fée".encode("cp1252")
    deck = read_deck(write("d.txt", "\n".join(LINES).encode(first) + added))
    assert list(themes(deck)) == [*LINES, "Un bébé", "Une fée"]


def test_a_character_that_was_lost_in_saving_draws_a_warning(write):
    (warning,) = read_deck(write("d.txt", "Café\nNo\ufffdl")).warnings
    assert "line 2" in warning and "garbled" in warning


def test_the_apostrophe_that_marks_text_for_a_spreadsheet_goes(write):
    deck = read_deck(write("d.csv", "theme,answers\n'=1+1,'-3\n'Tis the season,x"))
    assert themes(deck) == {"=1+1": ["-3"], "'Tis the season": ["x"]}


@pytest.mark.parametrize(
    "line",
    [
        "Text, call or email?",
        "Categories",
        "Questions",
        "Questions, answers",
        "Subject, verb",
        "Thème; variation",
        "# of legs on a spider",
        "1984. A good year?",
    ],
)
@pytest.mark.parametrize("position", [1, 2, 4])
def test_no_line_of_a_list_is_taken_for_a_header(write, line, position):
    lines = ["A tree", "A pet", "A car", "A toy", "A hat"]
    lines.insert(position, line)
    assert list(themes(read_deck(write("d.txt", "\n".join(lines))))) == lines


@pytest.mark.parametrize("name", ["d.txt", "d.csv"])
def test_a_sentence_in_the_first_line_is_a_theme(write, name):
    lines = ["Text, call or email?", "A tree", "A pet"]
    assert list(themes(read_deck(write(name, "\n".join(lines))))) == lines


def test_a_title_and_a_header_are_left_out_with_a_word(write):
    deck = read_deck(write("d.txt", "My party\n\nThemes\nA tree\nA pet"))
    assert list(themes(deck)) == ["A tree", "A pet"]
    assert 'line 1: "My party" is above the header' in said(deck)
    assert 'line 3: "Themes" is taken for a header' in said(deck)


@pytest.mark.parametrize(
    "export",
    [
        "#separator:tab\n#html:false\nA red fruit\tcherry\nTom & ___\tJerry\n",
        "#separator:Semicolon\n#html:true\n#guid column:1\n#tags column:4\n"
        'x1;A <b>red</b> fruit;cherry;food\nx2;"Tom &amp; {{c1::Jerry::a mouse}}";;tv\n',
        "A red fruit\tcherry\nTom & ___\tJerry\n",
        "Term\tDefinition\nA red fruit\tcherry\nTom & ___\tJerry\n",
        "1.\tA red fruit\tcherry\n2.\tTom & ___\tJerry\n",
        "| Front | Back |\n|---|---|\n| A red fruit | cherry |\n| Tom & ___ | Jerry |\n",
    ],
    ids=["anki", "anki with markup", "quizlet", "header", "numbered", "markdown"],
)
def test_flashcards(write, export):
    deck = read_deck(write("d.txt", export))
    assert (themes(deck), deck.warnings) == (
        {"A red fruit": ["cherry"], "Tom & ___": ["Jerry"]},
        (),
    )


def test_a_stray_tab_in_a_list_draws_a_warning(write):
    (warning,) = read_deck(write("d.txt", "A pet\nA fruit\tapple\nA tree")).warnings
    assert "line 2: the tab" in warning


def test_a_comma_in_a_theme_is_told_from_one_between_cells(write):
    table = "theme,answers\nSomething small, round and green,pea\nA big number,1,000\nA pet,cat,dog"
    deck = read_deck(write("d.csv", table))
    assert themes(deck) == {
        "Something small, round and green": ["pea"],
        "A big number": ["1,000"],
        "A pet": ["cat", "dog"],
    }
    assert 'line 2: the theme is read as "Something small, round and green"' in said(deck)
    assert 'line 4: the theme "A pet" ends at a comma' in said(deck)


@pytest.mark.parametrize(
    "table",
    [
        "theme,answers\nSomething small, round and green",
        "theme,answers\nSomething small,round and green,pea",
        "theme, answers\nSomething small, round and green, pea",
    ],
)
def test_a_comma_that_may_be_either_draws_a_warning(write, table):
    (warning,) = read_deck(write("d.csv", table)).warnings
    assert 'line 2: the theme "Something small" ends at a comma' in warning


@pytest.mark.parametrize(
    ("header", "cell", "expected", "mentioned"),
    [
        ("thème;réponses", "3,14", ["3,14"], True),
        ("thème;réponses", "2,5, 3,5", ["2,5", "3,5"], False),
        ("thème;réponses", "1,2,3", ["1", "2", "3"], False),
        ("theme;answers", "7,8", ["7", "8"], True),
        ("theme;answers", "1,000", ["1,000"], False),
        ("theme;answers", "$1,500, 2,000,000", ["$1,500", "2,000,000"], False),
        ("theme;answers", "100,200,300", ["100", "200", "300"], True),
        ("theme;answers", "UK/USA/France", ["UK", "USA", "France"], False),
        ("theme;answers", "UK/USA, Peru", ["UK", "USA", "Peru"], False),
        ("theme;answers", "AC/DC, 24/7, km/h", ["AC/DC", "24/7", "km/h"], False),
        ("theme;answers", "1/2/3", ["1", "2", "3"], False),
        ("theme;answers", "10/20/30", ["10", "20", "30"], True),
        ("theme;answers", "E=mc2", ["E=mc2"], False),
        ("theme;answers", '"Tom &amp; Jerry, Pluto"', ["Tom &amp; Jerry", "Pluto"], False),
        ("theme;answers", '"Paris, Texas;"', ["Paris, Texas"], False),
    ],
)
def test_a_cell_of_answers(write, header, cell, expected, mentioned):
    deck = read_deck(write("d.csv", f"{header}\nX;{cell}"))
    assert (themes(deck), bool(said(deck))) == ({"X": expected}, mentioned)


@pytest.mark.parametrize(
    "table",
    [
        "Theme 1,Theme 2,Theme 3,Answers 1,Answers 2,Answers 3,Points\nX,Y,Z,x,,z,2",
        "Points,Thème n°1,Réponses,Thème n°2,Réponses,Thème n°3,Réponses\n2,X,x,Y,,Z,z",
        "Answers 1,Theme 1,Answers 2,Theme 2,Answers 3,Theme 3,Points\nx,X,,Y,z,Z,2",
        "Star,Answers,Moon,Answers,Sun,Answers,Points\nX,x,Y,,Z,z,2",
        "Theme A,Answers A,Theme B,Answers B,Theme C,Answers C,Points\nX,x,Y,-,Z,z,2",
    ],
)
def test_three_themes_to_a_row(write, table):
    deck = read_deck(write("d.csv", table))
    assert [(card.kind, card.points) for card in deck.cards] == [("sheep", 2)]
    assert (themes(deck), said(deck)) == ({"X": ["x"], "Y": [], "Z": ["z"]}, "")


def test_four_themes_to_a_row_are_a_lightning_card(write):
    deck = read_deck(write("d.csv", "Theme 1,Theme 2,Theme 3,Theme 4\nA,B,C,D\nE,F,,"))
    assert [(card.kind, len(card.themes)) for card in deck.cards] == [
        ("lightning", 4),
        ("sheep", 2),
    ]


def test_one_column_of_answers_after_three_themes_is_not_guessed(write):
    with pytest.raises(BadInput, match="could go with any of the themes"):
        read_deck(write("d.csv", "Theme 1,Theme 2,Theme 3,Answers\nA,B,C,a"))


@pytest.mark.parametrize(
    "table",
    [
        "Question #,Question\n1,Un fruit\n2,Un animal",
        "Question,Text\n1,Un fruit\n2,Un animal",
        "Thème;Question\nNature;Un fruit\nNature;Un animal",
        "Thème;Question\nAlimentation;Un fruit\nAnimaux et nature;Un animal",
        "Question no.,Category,Question\n1,Food,Un fruit\n2,Zoo,Un animal",
        "category,word\nFood,Un fruit\nZoo,Un animal",
        "topic,clue\nFood,Un fruit\nZoo,Un animal",
        "Rubrique;À deviner\nNature;Un fruit\nNature;Un animal",
        "id,category,title\n1,Food,Un fruit\n2,Zoo,Un animal",
        "Genre;Question\nCuisine;Un fruit\nZoo;Un animal",
        "theme,word\nNature,Un fruit\nNature,Un animal",
        "category,difficulty\nUn fruit,easy\nUn animal,easy",
        "question,clue\nUn fruit,It grows on a tree\nUn animal,It lives on a farm",
    ],
)
def test_of_two_columns_the_one_with_the_themes_is_read(write, table):
    assert list(themes(read_deck(write("d.csv", table)))) == ["Un fruit", "Un animal"]


def test_a_card_label_on_many_rows_is_a_category(write):
    rows = [f"Animaux;Question {letter} ?" for letter in "abcde"] + ["2;Un fruit", "2;Un légume"]
    deck = read_deck(write("d.csv", "\n".join(["Carte;Question", *rows])))
    assert [len(card.themes) for card in deck.cards] == [1, 1, 1, 1, 1, 2]
    assert "5 rows share the card" in deck.warnings[0]


def test_a_cell_under_no_title_and_a_file_left_out_draw_warnings(write, tmp_path):
    write("a.csv", "theme,,points\nA tree,oak,1")
    write("a.ods", b"the source of a.csv")
    write("b.docx", b"more themes")
    left_out, cell = read_deck(tmp_path).warnings
    assert "b.docx: this file is not read" in left_out
    assert '"oak" is ignored' in cell


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_a_pack_is_a_part_of_the_shipped_decks(lang):
    everything = all_shipped_decks(lang)
    assert "kids" in shipped_packs(lang)
    for pack in shipped_packs(lang):
        decks = shipped_decks(lang, pack)
        assert decks == [deck for deck in everything if pack in deck.packs] != everything
