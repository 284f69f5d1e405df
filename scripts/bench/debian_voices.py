"""Widens a folder of word recordings with the human voices that Debian packages, for measuring.

Needs ktuberling-data, tuxpaint-stamps-default, asterisk-core-sounds-en-g722 and -fr-g722, scratch
(for laughs and coughs) and ffmpeg.
Their texts come from file names and captions, and were not checked by ear.
"""

import argparse
import csv
import re
import subprocess
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile

from bench.corpus import all_clips, read
from bench.scenes import loudness
from voicehost.samples import HEARING_RATE, Samples
from voicehost.text.matching import bare_words

# A file, its language, its text and its source.
Found = tuple[Path, str, str, str]

NUMBERS = {
    "en": "zero one two three four five six seven eight nine ten eleven twelve thirteen",
    "fr": "zéro un deux trois quatre cinq six sept huit neuf dix onze douze treize",
}
RESPELT = {"broccolli": "broccoli", "palmtree": "palm tree", "fallingstar": "falling star"}
# Their names do not say what is spoken.
SKIPPED = re.compile(r"Tux|robin_(j|heu|quoi|wouah)|sphynx|moonwalker|ufo|charette")
LEAD_S = 0.08


def ktuberling(share: Path, lang: str) -> Iterator[Found]:
    for path in sorted((share / "ktuberling/sounds" / lang).iterdir()):
        name = path.stem.rpartition("_")[2]
        if not SKIPPED.search(path.stem) and "-" not in name:
            yield path, lang, RESPELT.get(name, name), f"ktuberling-{lang}"


def tuxpaint(share: Path) -> Iterator[Found]:
    for path in sorted((share / "tuxpaint/stamps").rglob("*_desc_fr.ogg")):
        caption = path.with_name(path.name.replace("_desc_fr.ogg", ".txt"))
        text = caption.read_text(encoding="utf-8") if caption.is_file() else ""
        if french := re.search(r"^fr\.utf8=((?:Une?|Des|Du|Les?|La) [\w-]+)\.?$", text, re.M):
            yield path, "fr", french[1].lower(), "tuxpaint-fr"


def asterisk(share: Path, lang: str) -> Iterator[Found]:
    voice = next((share / "asterisk/sounds").glob(f"{lang}_*"))
    for number, word in enumerate(NUMBERS[lang].split()):
        yield voice / f"digits/{number}.g722", lang, word, f"asterisk-{lang}"


def write_outbursts(share: Path, folder: Path) -> None:
    folder.mkdir()
    for path in sorted((share / "scratch/Media/Sounds").glob("*/*")):
        if path.name.startswith(("Laugh", "Cough", "Sneeze", "HandClap")):
            soundfile.write(folder / f"{path.stem}.flac", decoded(path), HEARING_RATE)


def decoded(path: Path) -> Samples:
    if path.suffix == ".g722":
        command = ["ffmpeg", "-v", "error", "-f", "g722", "-i", path, "-f", "f32le", "-"]
        return cut_to_word(np.frombuffer(subprocess.check_output(command), np.float32))
    return cut_to_word(read(path))


def cut_to_word(samples: Samples) -> Samples:
    """And levelled, like the other recordings."""
    samples = np.pad(samples * (0.1 / loudness(samples)), HEARING_RATE // 5)
    loud = np.flatnonzero(np.convolve(samples**2, np.ones(160) / 160, "same") > 0.01**2)
    lead = int(LEAD_S * HEARING_RATE)
    return samples[loud[0] - lead : loud[-1] + 2 * lead].clip(-1, 1)


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser("benchmark debian-voices", description=__doc__)
    parser.add_argument("folder", type=Path, help="the recordings to start from")
    parser.add_argument("wider", type=Path, help="the folder to make")
    parser.add_argument("--share", type=Path, default=Path("/usr/share"))
    args = parser.parse_args(argv)
    args.wider.mkdir(parents=True)
    for sounds in ("rooms", "noise"):
        (args.wider / sounds).symlink_to(args.folder.resolve() / sounds)
    write_outbursts(args.share, args.wider / "outbursts")
    clips = all_clips(args.folder.resolve())
    rows = [(c.path, c.lang, c.text, c.speaker, c.source) for c in clips]
    speakers = {clip.source: clip.speaker for clip in clips}
    taken = {(clip.word, clip.source) for clip in clips}
    found = list(tuxpaint(args.share))
    for lang in NUMBERS:
        found += [*ktuberling(args.share, lang), *asterisk(args.share, lang)]
    for path, lang, text, source in found:
        word = unicodedata.normalize("NFD", " ".join(bare_words(text, lang)))
        word = word.encode("ascii", "ignore").decode()
        if (word, source) not in taken:
            taken.add((word, source))
            clip = Path(lang, word.replace(" ", "-"), f"{source}.flac")
            (args.wider / clip).parent.mkdir(parents=True, exist_ok=True)
            soundfile.write(args.wider / clip, decoded(path), HEARING_RATE)
            rows.append((clip, lang, text, speakers.get(source, source), source))
    with (args.wider / "index.tsv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t").writerows([("path", "lang", "text", "speaker", "source")])
        csv.writer(file, delimiter="\t").writerows(rows)
    print(f"{len(rows) - len(clips)} recordings added to {len(clips)} in {args.wider}")
