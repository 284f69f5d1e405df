"""Dilated convolutions hear each sound; a recurrent layer compares it with the rest."""

import torch
from torch import nn
from torch.nn.functional import pad

from train_articulation.scenes import FRAME_TRUTHS, WHOLE_TRUTHS
from voicehost.hearing.articulation_features import WIDTH

CHANNELS, MEMORY = 96, 48


class _Layer(nn.Module):
    """A convolution over three steps, written as one matrix product, which trains faster."""

    def __init__(self, inputs: int, reach: int) -> None:
        super().__init__()
        self.reach = reach
        self.mix = nn.Linear(3 * inputs, CHANNELS, bias=False)
        self.level = nn.BatchNorm1d(CHANNELS)

    def forward(self, steps: torch.Tensor) -> torch.Tensor:
        padded, span = pad(steps, (0, 0, self.reach, self.reach)), 2 * self.reach
        mixed = self.mix(torch.cat([padded[:, :-span], steps, padded[:, span:]], dim=2))
        return self.level(mixed.flatten(0, 1)).relu().view_as(mixed)


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.entry = _Layer(2 * WIDTH, 1)
        self.layers = nn.ModuleList(_Layer(CHANNELS, reach) for reach in (1, 1, 2, 4, 8))
        self.memory = nn.LSTM(CHANNELS, MEMORY, batch_first=True, bidirectional=True)
        self.frames = nn.Linear(CHANNELS, len(FRAME_TRUTHS))
        self.votes = nn.Linear(CHANNELS, 2 * len(WHOLE_TRUTHS))

    def forward(self, features: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Log odds for every 40 ms, and for the whole recording."""
        hidden = self.entry(torch.cat([features[:, :-1:2], features[:, 1::2]], dim=2))
        for layer in self.layers:
            hidden = hidden + layer(hidden)
        hidden = hidden / 3
        hidden = hidden + 2 * self.memory(hidden)[0]
        votes, weights = self.votes(hidden).float().chunk(2, dim=2)
        return self.frames(hidden).float(), 2 * (votes * weights.softmax(dim=1)).sum(dim=1)
