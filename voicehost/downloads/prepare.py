"""Turns downloaded files into a model's folder, and tries it: `prepare KIND FETCHED BUILT`.

A full disk is reported by exiting with its errno.
"""

import json
import shutil
import sys
import zipfile
from pathlib import Path


def _whisper(fetched: Path, built: Path) -> None:
    import ctranslate2

    from voicehost.downloads.convert import convert

    convert(fetched, built)
    ctranslate2.models.Whisper(str(built), compute_type="int8")


def _vosk(fetched: Path, built: Path) -> None:
    import vosk

    (archive,) = fetched.iterdir()
    with zipfile.ZipFile(archive) as content:
        content.extractall(built)  # checks each member's CRC, and keeps it inside the folder
    (top, *others) = built.iterdir()
    if top.is_dir() and not others:
        for path in top.iterdir():
            path.rename(built / path.name)
        top.rmdir()
    vosk.SetLogLevel(-1)
    vosk.Model(str(built))


def _voice(fetched: Path, built: Path) -> None:
    import onnxruntime

    (network,) = fetched.glob("*.onnx")
    json.loads(network.with_suffix(".onnx.json").read_text(encoding="utf-8"))
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    onnxruntime.InferenceSession(str(network), options, providers=["CPUExecutionProvider"])
    shutil.move(fetched, built)


def main(kind: str, fetched: str, built: str) -> None:
    try:
        {"whisper": _whisper, "vosk": _vosk, "voice": _voice}[kind](Path(fetched), Path(built))
    except OSError as error:
        print(error, file=sys.stderr)
        sys.exit(error.errno or 1)


if __name__ == "__main__":
    main(*sys.argv[1:])
