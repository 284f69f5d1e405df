"""Rebuilds the shout model from nothing: PYTHONPATH=scripts python -m train FOLDER WORK."""

import argparse
from pathlib import Path

import torch

from bench.corpus import Corpus, all_clips, word_split
from train import human, synthetic, takes
from train.calibrate import calibrate
from train.export import export
from train.lessons import Lessons
from train.network import Network
from train.teach import LOSS_WEIGHTS, Course, teach
from voicehost import folders
from voicehost.hearing.engines import load_engine
from voicehost.hearing.judge import Judge

BATCH, HUMAN_SHARE = 48, 0.3


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("train", description=__doc__)
    parser.add_argument("folder", type=Path, help="word recordings, as for scripts/benchmark")
    parser.add_argument("work", type=Path, help="keeps the takes and checkpoints between runs")
    parser.add_argument("--out", type=Path, default=folders.shipped("models") / "shout.onnx")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--shards", type=int, default=3, help="of 400 synthetic words each")
    parser.add_argument("--steps", type=int, default=5600, help=f"of {BATCH} shouts each")
    parser.add_argument("--width", type=int, default=192)
    parser.add_argument("--layers", type=int, default=4)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--loss-weights", type=float, nargs=4, default=LOSS_WEIGHTS)
    parser.add_argument("--calibrate", action="store_true", help="only refit the cut-offs of --out")
    args = parser.parse_args()
    if not (args.folder / "index.tsv").is_file():
        parser.error(f"{args.folder} has no index.tsv: see docs/shout.md for what it must hold")
    return args


def lessons(args: argparse.Namespace, tune: Corpus) -> Lessons:
    measured = {c.word for c in all_clips(args.folder) if word_split(c.word) == "test"}
    barred, said = measured | human.CALIBRATION_WORDS, []
    args.work.mkdir(parents=True, exist_ok=True)
    for kind in ("deck", "short"):
        for shard in range(args.shards):
            path = args.work / f"{kind}-{shard}.pkl"
            if not path.exists():
                print(f"saying {path.stem}", flush=True)
                synthetic.make_shard(path, synthetic.vocabulary(kind, shard, barred), args.seed)
            said += takes.load(path)
    if not (path := args.work / "human.pkl").exists():
        human.make_takes(tune, path)
    return Lessons(said, takes.load(path), tune.noises, args.seed, HUMAN_SHARE)


def main() -> None:
    args = arguments()
    torch.set_num_threads(args.threads)
    tune = Corpus(args.folder, "tune")
    if not args.calibrate:
        batches = lessons(args, tune).batches(BATCH)
        torch.manual_seed(args.seed)
        network = Network(args.width, args.layers)
        course = Course(args.steps, tuple(args.loss_weights))
        teach(network, batches, course, lambda _: torch.save(network, args.work / "network.pt"))
        export(network, args.out)
    calibrate(args.out, tune, Judge(load_engine("whisper")).hear_word)


if __name__ == "__main__":
    main()
