from dataclasses import replace
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from voicehost.dialogue.view import Standing, View

THINKING = View(
    line="A fruit. Say ready.",
    theme="A fruit",
    kind="sheep",
    points=2,
    standings=(Standing("Ana and Ben", 4, playing=True), Standing("Cleo and Dan", 5)),
    target=7,
    awaiting="ready",
    speakers=("Ana", "Ben"),
    takes_text=True,
    options=("ready", "joker"),
    extras=("repeat", "score", "quit"),
)
MATCHED = replace(
    THINKING,
    line="Apple and apple!",
    heard=("apple", "apple"),
    verdict="same",
    at_stake=2,
    awaiting="bank_or_risk",
    options=("bank", "one more"),
)
CROWDED = replace(
    MATCHED,
    lang="fr",
    line="Une bien longue explication des règles du jeu. " * 12,
    theme="Quelque chose que l'on emporte à la plage quand il fait anticonstitutionnellement beau",
    heard=("une crème solaire", "un parasol à rayures", "un maillot de bain"),
    verdict="different",
    standings=tuple(Standing(f"Marie-Antoinette et Jean-Christophe {n}", n) for n in range(4)),
    target=50,
    extras=tuple(f"une autre demande {n}" for n in range(14)),
)
NINE_PLAYERS = View(line="Who starts?", options=tuple(f"Marie-Antoinette {n}" for n in range(10)))
LOOKS = ["light", "dark", "contrast"]
# Every rule of axe-core, with the two that it leaves off: 7:1 contrast and the size of targets.
RULES = {"rules": {name: {"enabled": True} for name in ("color-contrast-enhanced", "target-size")}}
# Text over the drawn meadow is beyond axe-core, so the looks' colours are also measured directly.
TEXT_ON = {
    "ink": [
        "page",
        "panel",
        "sky",
        "storm",
        "sun",
        "cloud",
        "flash",
        *(f"pen-{n}" for n in range(4)),
    ],
    "on-accent": ["accent"],
    "on-verdict": ["good", "bad"],
}


@pytest.fixture
def show(serve, tab):
    table, link = serve(lan=True)
    tab.goto(link)

    def shown(view):
        table.show(view)
        expect(tab.locator("#options button")).to_have_text(list(view.options))
        expect(tab.locator("#line")).to_contain_text(view.line)

    return shown


def contrast(*colours):
    def luminance(colour):
        digits = colour[1:] if len(colour) == 7 else "".join(digit * 2 for digit in colour[1:])
        channels = [byte / 255 for byte in bytes.fromhex(digits)]
        r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
        return 0.2126 * r + 0.7152 * g + 0.0722 * b

    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


def test_every_look_is_accessible_on_a_tv_and_a_phone(show, tab):
    colour = "name => getComputedStyle(document.body).getPropertyValue('--' + name)"
    won = replace(CROWDED, standings=(Standing("Ana", 7, winner=True),), count="2")
    for view, width, height in ((MATCHED, 1920, 1080), (won, 320, 640)):
        tab.set_viewport_size({"width": width, "height": height})
        show(view)
        for look in LOOKS:
            tab.click(f"[value={look}]")
            results = Axe().run(tab, options={**RULES, "resultTypes": ["violations"]})
            assert results.violations_count == 0, results.generate_report()
            for text, grounds in TEXT_ON.items():
                for ground in grounds:
                    ratio = contrast(tab.evaluate(colour, text), tab.evaluate(colour, ground))
                    assert ratio >= 7, (look, text, ground)
    tab.reload()
    expect(tab.locator("html")).to_have_attribute("data-look", LOOKS[-1])


@pytest.mark.parametrize("view", [CROWDED, NINE_PLAYERS], ids=["verdict", "set-up"])
def test_a_crowded_game_fits_a_tv_and_never_scrolls_sideways(show, tab, view):
    show(view)
    spilling = """side => [...document.querySelectorAll('html, #headline, #talk, #board, #stage')]
        .filter(box => box.id !== 'stage' || side === 'Height')
        .filter(box => box['scroll' + side] > box['client' + side] + 2).map(box => box.id)"""
    # The last two are a phone, and a 1280 by 1024 screen at 400% zoom.
    for width, height in ((1920, 1080), (1280, 720), (1024, 768), (320, 640), (320, 256)):
        tab.set_viewport_size({"width": width, "height": height})
        tab.evaluate("new Promise(requestAnimationFrame)")
        assert tab.evaluate(spilling, "Width") == [], width
        assert width == 320 or tab.evaluate(spilling, "Height") == [], width


def test_names_and_cards_stay_text_and_nothing_comes_from_outside(show, tab):
    markup = "<img src=x onerror=alert(1)><b>{n}$&"
    team = Standing(markup, 1)
    show(View("en", markup, markup, heard=(markup,), standings=(team,), options=(markup,)))
    for place in ("#theme", ".bubble", ".name"):
        expect(tab.locator(place)).to_have_text(markup)
    assert tab.locator("b, img[src=x]").count() == 0
    loaded = tab.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert {urlsplit(url).netloc for url in loaded} == {urlsplit(tab.url).netloc}
    assert tab.evaluate("document.fonts.load('1em \"Fredoka One\"').then(f => f.length)") == 1


def test_sheep_bear_the_speakers_names_only_while_their_team_is_on(show, tab):
    show(THINKING)
    expect(tab.locator(".tag")).to_have_text(["Ana", "Ben"])
    handed_over = (Standing("Ana and Ben", 4), Standing("Cleo and Dan", 5, playing=True))
    show(replace(THINKING, line="Over to Cleo and Dan.", standings=handed_over))
    expect(tab.locator(".tag")).to_have_count(0)


def test_the_keyboard_keeps_its_place_when_the_buttons_change(show, tab, typed):
    show(THINKING)
    tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    assert typed.get(timeout=20) == "ready"
    show(replace(THINKING, options=()))
    show(MATCHED)
    expect(tab.get_by_role("button", name="bank")).to_be_focused()
    tab.get_by_role("button", name="score").focus()
    show(replace(THINKING, extras=("score", "undo", "repeat")))
    expect(tab.get_by_role("button", name="score")).to_be_focused()


def test_an_answer_is_masked_until_it_is_sent(show, tab, typed):
    field = tab.locator("#text")
    show(THINKING)
    field.fill("apple")
    expect(field).to_have_attribute("type", "password")
    show(MATCHED)
    expect(field).to_have_attribute("type", "password")
    field.press("Enter")
    assert typed.get(timeout=20) == "apple"
    expect(field).to_have_attribute("type", "text")
    field.fill("=pear")
    expect(field).to_have_attribute("type", "password")


def test_the_count_does_not_disturb_a_screen_reader(show, tab):
    show(THINKING)
    tab.evaluate("""() => {
        window.changes = 0;
        const watcher = new MutationObserver(seen => window.changes += seen.length);
        for (const region of document.querySelectorAll('[aria-live], [role=status]'))
            watcher.observe(region, {childList: true, characterData: true, subtree: true});
    }""")
    for count in "123":
        show(replace(THINKING, count=count))
        expect(tab.locator("#count")).to_have_text(count)
    assert tab.evaluate("changes") == 0
    show(MATCHED)
    assert tab.evaluate("changes") == 1


def test_motion_is_only_for_those_who_want_it(show, tab):
    show(MATCHED)
    animation = "getComputedStyle(document.querySelector('#herd .sheep')).animationName"
    assert tab.evaluate(animation) == "none"
    tab.emulate_media(reduced_motion="no-preference")
    assert tab.evaluate(animation) == "hop"


def test_the_page_finds_a_restarted_host_by_itself(serve, tab):
    table, link = serve()
    table.show(THINKING)
    tab.goto(link)
    expect(tab.locator("#theme")).to_have_text("A fruit")
    table.close()
    expect(tab.get_by_role("status")).to_contain_text("Reconnecting")
    serve(port=urlsplit(link).port)[0].show(replace(THINKING, lang="fr", theme="Un fruit"))
    expect(tab.locator("#theme")).to_have_text("Un fruit")
    expect(tab.locator("#goal")).to_have_text("Victoire à 7")
    expect(tab.locator("#notice")).to_be_empty()
