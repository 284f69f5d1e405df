"""The training loop."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from train.lessons import Batch
from train.network import Network
from voicehost.hearing.shout.phones import PHONES

RATE, WARM_UP_STEPS, REPEAT_AFTER = 2e-3, 40, 120
# The rate holds, then falls to nothing over this last share of the steps.
COOLING = 0.6
# After this share of the steps, the batch norms stand still.
SETTLING = 0.45
# Phone counts, the two spellings, "different", the number of voices.
LOSS_WEIGHTS = (1, 0.7, 1.5, 1.5)


@dataclass
class Course:
    steps: int
    loss_weights: tuple[float, ...] = LOSS_WEIGHTS
    # Steps already taken, when a run is resumed.
    done: int = 0


def losses(outputs: tuple[Tensor, Tensor, Tensor], batch: Batch) -> Tensor:
    counts, streams, whole = outputs
    size, frames = counts.shape[:2]
    truth = functional.one_hot(torch.from_numpy(batch.counts).clamp(max=2).long(), 3)[..., 1:]
    truth = truth.view(size, frames, -1, len(PHONES), 2).float().mean(2)
    total = torch.logaddexp(functional.softplus(counts[..., 0]), counts[..., 1])
    count_loss = (total.sum() - (truth * counts).sum()) / (size * frames)

    def spelling(stream: int, word: int) -> Tensor:
        said = [pair[word] for pair in batch.words]
        return functional.ctc_loss(
            streams[:, :, stream].transpose(0, 1),
            torch.tensor([phone for phones in said for phone in phones]),
            [frames] * size,
            [len(phones) for phones in said],
            blank=len(PHONES),
            reduction="none",
            zero_infinity=True,
        )

    either_way = torch.minimum(spelling(0, 0) + spelling(1, 1), spelling(0, 1) + spelling(1, 0))
    stream_loss = either_way.sum() / sum(len(a) + len(b) for a, b in batch.words)
    different = torch.tensor([float(a != b) for a, b in batch.words])
    return torch.stack(
        [
            count_loss,
            stream_loss,
            functional.binary_cross_entropy_with_logits(whole[:, 0], different),
            functional.cross_entropy(whole[:, 1:], torch.from_numpy(batch.voices) - 1),
        ]
    )


def optimisers(network: Network) -> list[torch.optim.Optimizer]:
    """Muon for the inner matrices, and AdamW for the rest."""
    inner, rest = [], []
    for name, weights in network.named_parameters():
        is_inner = weights.ndim == 2 and name.endswith("weight") and not name.startswith("head")
        if weights.requires_grad:
            (inner if is_inner else rest).append(weights)
    return [
        torch.optim.Muon(inner, RATE, 0.05, 0.92, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(rest, RATE, betas=(0.9, 0.98), weight_decay=0.01, fused=True),
    ]


def twice(network: Network, batches: Iterator[Batch]) -> Iterator[tuple[Batch, Tensor]]:
    """Mixing and encoding a batch costs more than learning from it, so each comes back later."""
    waiting: deque[tuple[Batch, Tensor]] = deque()
    for batch in batches:
        waiting.append((batch, network.encoder(batch.mel)))
        yield waiting[-1]
        if len(waiting) > REPEAT_AFTER:
            yield waiting.popleft()


def teach(
    network: Network, batches: Iterator[Batch], course: Course, report: Callable[[int], None]
) -> None:
    """`report` is called every hundred steps."""
    both, lessons, recent, step = optimisers(network), twice(network, batches), [], course.done
    while step < course.steps:
        share = min((len(recent) + 1) / WARM_UP_STEPS, 1, (1 - step / course.steps) / COOLING)
        # A batch holds one length, so its statistics tell what a lone shout's cannot.
        network.train(step < SETTLING * course.steps)
        (batch, encoded), step = next(lessons), step + 1
        with torch.autocast("cpu", torch.bfloat16):
            outputs = network(batch.mel, encoded)
        parts = losses(outputs, batch)
        (parts @ torch.tensor(course.loss_weights, dtype=torch.float32)).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2, foreach=True)
        for optimiser in both:
            optimiser.param_groups[0]["lr"] = RATE * share
            optimiser.step()
            optimiser.zero_grad()
        recent.append(parts.detach())
        if step % 100 == 0:
            mean = " ".join(f"{part:.3f}" for part in torch.stack(recent[-100:]).mean(0))
            print(f"step {step}, {time.process_time():.0f} s of CPU: losses {mean}", flush=True)
            report(step)
