"""Rebuilds the data and the weights: python -m train_articulation VOICES WORK."""

import argparse
import json
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as surprise
from torch.nn.functional import interpolate

from bench.corpus import Corpus
from train_articulation import probe, voices
from train_articulation.network import Network
from train_articulation.scenes import WHOLE_TRUTHS, Studio
from voicehost import folders
from voicehost.hearing.articulation import FORMAT
from voicehost.hearing.articulation_features import BANDS, WIDTH, features

# Scenes in a shard, by their length in seconds.
SHARD = {1.6: 3840, 2.56: 4480, 4.8: 1280}
BATCH = 64
CUT_STEPS, UNCUT_SHARE = (24, 32, 40, 52, 64, 92), 0.35
PACES = (0.9, 1, 1, 1.1)


def make_shard(studio: Studio, path: Path) -> None:
    arrays = {}
    for length_s, count in SHARD.items():
        scenes = (studio.scene(length_s) for _ in range(count))
        rows = [(np.rint(features(s) * 127).astype(np.int8), *truths) for s, *truths in scenes]
        for name, column in zip(("sound", "frames", "whole"), zip(*rows, strict=True), strict=True):
            arrays[f"{name}{length_s}"] = np.stack(column)
    np.savez(partial := path.with_suffix(".partial.npz"), **arrays)
    partial.replace(path)


def load_shards(
    studio: Callable[[], Studio], arguments: argparse.Namespace
) -> list[tuple[torch.Tensor, ...]]:
    groups = []
    for number in range(arguments.shards):
        path = arguments.work / f"articulation-{arguments.seed}-{number}.npz"
        if not path.is_file():
            studio().rng = np.random.default_rng([arguments.seed, number])
            make_shard(studio(), path)
        with np.load(path) as shard:
            groups += [
                tuple(torch.from_numpy(shard[f"{n}{length}"]) for n in ("sound", "frames", "whole"))
                for length in SHARD
            ]
    return groups


def cut_as_in_a_game(groups: list[tuple[torch.Tensor, ...]]) -> list[tuple[torch.Tensor, ...]]:
    """A live recording ends just after the last voice, so most scenes lose their quiet end."""
    by_length = defaultdict(list)
    while groups:
        sound, frames, whole = groups.pop()
        steps = frames.shape[1]
        ends = (frames.any(dim=2) * torch.arange(steps)).amax(dim=1) + 4
        lengths = torch.tensor([length for length in CUT_STEPS if length < steps] + [steps])
        kept = lengths[torch.searchsorted(lengths, ends.clamp(max=steps))]
        kept[torch.rand(len(kept)) < UNCUT_SHARE] = steps
        for length in lengths.tolist():
            rows = kept == length
            by_length[length].append(
                (sound[rows, : 2 * length], frames[rows, :length], whole[rows])
            )
    return [tuple(map(torch.cat, zip(*parts, strict=True))) for parts in by_length.values()]


def _at_another_pace(sound: torch.Tensor, frames: torch.Tensor) -> tuple[torch.Tensor, ...]:
    steps = round(frames.shape[1] * PACES[int(torch.randint(len(PACES), ()))])
    return tuple(
        each[:, ((torch.arange(count) + torch.rand(())) * each.shape[1] / count - 1e-4).long()]
        for each, count in ((sound, 2 * steps), (frames, steps))
    )


def _shifted(rows: torch.Tensor, spread: float) -> torch.Tensor:
    """Each scene's columns slid up or down, by a different amount at either end."""
    width = rows.shape[2]
    drift = interpolate(torch.randn(len(rows), 1, 2) * spread, width, mode="linear")
    at = (torch.arange(width) + drift).clamp(0, width - 1)
    return rows @ (1 - (torch.arange(width)[:, None] - at).abs()).clamp(min=0)


def varied(sound: torch.Tensor) -> torch.Tensor:
    """The same scenes in other voices and microphones, so that a second pass is not a repeat."""
    rows = sound.float() / 127
    bands, pitches = _shifted(rows[..., :BANDS], 0.9), rows[..., BANDS:]
    bands += (
        0.07 * interpolate(torch.randn(len(rows), 1, 7), BANDS, mode="linear") * (bands > -0.98)
    )
    pitches = _shifted(pitches, 1.0) * (0.85 + 0.3 * torch.rand(len(rows), 1, 1))
    return torch.cat([bands, pitches], dim=2)


def train(
    network: Network, groups: list[tuple[torch.Tensor, ...]], passes: int, checkpoint: Path
) -> None:
    steps = passes * sum(-(-len(group[0]) // BATCH) for group in groups)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.08, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 4e-3, total_steps=steps, pct_start=0.08, anneal_strategy="linear"
    )
    for number in range(passes):
        batches = [
            (g, rows)
            for g in groups
            for rows in torch.randperm(len(g[0])).tensor_split(-(-len(g[0]) // BATCH))
        ]
        losses = []
        for index in torch.randperm(len(batches)):
            (sound, frames, whole), rows = batches[index]
            sound, frames = _at_another_pace(sound[rows], frames[rows])
            sound = varied(sound)
            with torch.autocast("cpu", torch.bfloat16):
                by_frame, overall = network(sound.bfloat16())
            each = surprise(overall, whole[rows].float(), reduction="none").mean(dim=0)
            optimiser.zero_grad()
            (each.mean() + 1.5 * surprise(by_frame, frames.float())).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimiser.step()
            schedule.step()
            losses.append(each.detach())
        means = zip(WHOLE_TRUTHS, torch.stack(losses).mean(dim=0), strict=True)
        torch.save(network.state_dict(), checkpoint)
        print(f"pass {number + 1}:", *(f"{name} {loss:.3f}" for name, loss in means), flush=True)


def export(network: Network, line: list[float], path: Path) -> None:
    import onnx

    torch.onnx.export(
        network.eval(),
        (torch.zeros(1, 80, WIDTH),),
        path,
        input_names=["features"],
        output_names=["frames", "whole"],
        dynamic_axes={"features": {1: "rows"}, "frames": {1: "steps"}},
        dynamo=False,
    )
    model = onnx.load(path)
    onnx.helper.set_model_props(model, {"format": FORMAT, f"probe {probe.MODEL}": json.dumps(line)})
    onnx.save(model, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voices", type=Path, help="the folder of real recordings")
    parser.add_argument("work", type=Path, help="a folder for words and scenes, kept between runs")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--shards", type=int, default=5, help="of 9,600 scenes each")
    parser.add_argument("--passes", type=int, default=9)
    parser.add_argument("--probe-parts", type=int, default=6, help="of 250 scenes each")
    parser.add_argument("--out", type=Path, default=folders.shipped("models") / "articulation.onnx")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(arguments.seed)

    @cache
    def studio() -> Studio:
        corpus = Corpus(arguments.voices, "tune")
        synthetic = voices.synthetic_words(arguments.voices, arguments.work, arguments.seed)
        return Studio(corpus, voices.real_words(corpus), synthetic, arguments.seed)

    network = Network()
    train(
        network,
        cut_as_in_a_game(load_shards(studio, arguments)),
        arguments.passes,
        arguments.work / "articulation.pt",
    )
    examples = probe.examples(studio, arguments.work, arguments.seed, arguments.probe_parts)
    export(network, probe.fitted(examples), arguments.out)


if __name__ == "__main__":
    main()
