"""Run this to have LibreOffice write the files in libreoffice/ again.

Needs Debian's libreoffice-calc and libreoffice-l10n-fr. The cells are entered as a person types
them, so LibreOffice picks most formats itself.
"""

import subprocess
import tempfile
from pathlib import Path

import openpyxl

FOLDER = Path(__file__).with_name("libreoffice")
LOCALES = {"en": ("en-US", 1033, ","), "fr": ("fr-FR", 1036, ";")}
TYPED = {
    "en": """\
Theme|Answer 1|Answer 2|Answer 3|Points
A child’s toy|LEGO®|yo-yo, kite|UK/USA/France|2
Something small, round and green|pea|lime||1
A fair share|50%|12.5%|0.25|3
A big number|1,000|1,500,000|1234567|1
A price for a café crème|$5|$2.50|-3|1
A time to get up|7:30|6:45 AM|22:00|2
A day to remember|12/25/2026|2026-07-04|TRUE|1
""",
    "fr": """\
THÈME|RÉPONSE 1|RÉPONSE 2|RÉPONSE 3|POINTS
UN LÉGUME|céleri|cœur d’artichaut, poêlée|chou/navet|2
Un fruit petit, rond et vert|raisin|olive||1
Une part du gâteau|50 %|12,5 %|3,14|3
Un grand nombre|1 000|1 500 000|1234567|1
Le prix d’un café|5 €|2,50 €|-3|1
Une heure pour se lever|7:30|06:45|22:00|2
Une date à retenir|25/12/2026|2026-07-14|VRAI|1
""",
}
# Formats chosen from the menu, on a value each.
FORMATTED = [
    (1 / 3, "# ?/?"),
    (2.5, "# ?/?"),
    (0.3125, "# ??/16"),
    (46381, "d-mmm"),
    (46381, "ddd d mmmm yyyy"),
    (46381, "mmm-yy"),
    (46381, "[$-40C]d mmmm"),
    (0.4375, "h:mm"),
    (1.25, "[h]:mm"),
    (0.5, "0%"),
    (7, "000"),
    (2.675, "0.0"),
    (1500, "#,##0"),
    (-4, "0;(0)"),
    (12, '0" km"'),
    (9.5, "[$£-809]#,##0.00"),
    (102030405, '00" "00" "00" "00" "00'),
]
SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Setup/L10N">
<prop oor:name="ooSetupSystemLocale"><value>{0}</value></prop>
<prop oor:name="ooLocale"><value>{0}</value></prop></item></oor:items>"""


def write(lang, scratch):
    locale, code, delimiter = LOCALES[lang]
    (scratch / "user").mkdir()
    (scratch / "user/registrymodifications.xcu").write_text(SETTINGS.format(locale))

    def convert(source, to, *options):
        command = ["soffice", f"-env:UserInstallation={scratch.as_uri()}", "--headless", *options]
        subprocess.run([*command, "--convert-to", to, "--outdir", scratch, source], check=True)
        return source.with_suffix("." + to.partition(":")[0])

    typed = scratch / "typed.txt"
    typed.write_text(TYPED[lang], encoding="utf-8")
    entering = f"--infilter=Text - txt - csv (StarCalc):124,34,76,1,,{code},false,true"
    book = openpyxl.load_workbook(convert(typed, "xlsx", entering))
    for number, (value, style) in enumerate(FORMATTED, start=1):
        book.active.append([f"Format {number}", value])
        book.active.cell(book.active.max_row, 2).number_format = style
    book.save(scratch / "formatted.xlsx")
    ods = convert(scratch / "formatted.xlsx", "ods")
    csv = f"csv:Text - txt - csv (StarCalc):{ord(delimiter)},34"
    saved = {"deck.xlsx": "xlsx", "utf-8.csv": f"{csv},76", "windows.csv": f"{csv},1"}
    for name, to in saved.items():
        (FOLDER / f"{lang}-{name}").write_bytes(convert(ods, to).read_bytes())
    (FOLDER / f"{lang}-deck.ods").write_bytes(ods.read_bytes())


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for language in LOCALES:
        with tempfile.TemporaryDirectory() as folder:
            write(language, Path(folder))
