"""Makes a further folder of recordings, from the voices and music that Debian packages."""

import argparse
from pathlib import Path

from lab import debian
from lab.corpus import all_clips


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser("benchmark debian-voices", description=debian.__doc__)
    parser.add_argument("new", type=Path, help="the folder to make")
    parser.add_argument("folders", type=Path, nargs="*", help="whose takes it need not repeat")
    options = parser.parse_args(argv)
    known = [clip for each in options.folders for clip in all_clips(each)]
    try:
        debian.build(options.new, known)
    except FileNotFoundError as error:
        parser.error(f"{error.filename} is missing: install the packages that --help lists")
