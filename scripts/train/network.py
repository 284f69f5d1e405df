"""The network: a small Conformer with three heads, on the spectrum and Whisper's frames."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from train import whisper
from voicehost.hearing.shout.phones import PHONES
from voicehost.hearing.shout.sound import BANDS

HEADS, REACH, TASTE_GAIN = 4, 16, 5


class Stem(nn.Module):
    """Filters that slide along frequency too, so that a higher voice is not a new lesson."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.first = nn.Conv2d(2, 32, (3, 7), (1, 2), (1, 3), bias=False)
        self.second = nn.Conv2d(32, 32, (4, 4), (2, 2), (1, 1), bias=False)
        self.norms = nn.ModuleList(nn.BatchNorm2d(32, momentum=0.04) for _ in range(2))
        self.gather = nn.Linear(32 * BANDS // 4, width)

    def forward(self, mel: Tensor) -> Tensor:
        # Half of the average spectrum is the microphone's colour and the speaker's.
        mel = mel - 0.5 * mel.mean(1, keepdim=True) - 0.25
        image = torch.stack([mel[:, ::2], mel[:, 1::2]], -1).permute(0, 3, 1, 2)
        image = self.norms[0](self.first(image)).relu()
        image = self.norms[1](self.second(image)).relu()
        return self.gather(image.permute(0, 2, 3, 1).flatten(2))


class Block(nn.Module):
    """A small Conformer block: a convolution over time, attention, and a wide layer."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(2))
        self.ask, self.attended = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.smear = nn.Conv2d(width, width, (1, 7), padding=(0, 3), groups=width, bias=False)
        self.widen, self.narrow = nn.Linear(width, 3 * width), nn.Linear(3 * width, width)
        # Each head's taste for frames so far behind or ahead; at first, for near ones.
        distances = torch.arange(-REACH, REACH + 1).abs()
        self.taste = nn.Parameter(-distances * 0.3 ** torch.arange(HEADS)[:, None] / TASTE_GAIN)

    def forward(self, frames: Tensor) -> Tensor:
        batch, length, width = frames.shape
        normed = self.norms[0](frames)
        near = self.smear(normed[:, None].permute(0, 3, 1, 2)).permute(0, 2, 3, 1)[:, 0]
        frames = frames + self.narrow(self.widen(normed + near).relu())
        asked = self.ask(self.norms[1](frames)).view(batch, length, 3, HEADS, width // HEADS)
        query, key, value = asked.permute(2, 0, 3, 1, 4).unbind()
        places = torch.arange(length)
        taste = self.taste[:, (places - places[:, None]).clamp(-REACH, REACH) + REACH]
        weights = query @ key.transpose(2, 3) * (width // HEADS) ** -0.5 + TASTE_GAIN * taste
        return frames + self.attended((weights.softmax(-1) @ value).transpose(1, 2).flatten(2))


class Network(nn.Module):
    def __init__(self, width: int = 192, layers: int = 4) -> None:
        super().__init__()
        self.encoder, self.stem = whisper.Encoder().bfloat16(), Stem(width)
        self.even_out = nn.BatchNorm1d(3 * whisper.WIDTH, momentum=0.04, affine=False)
        self.gather = nn.Linear(3 * whisper.WIDTH, width)
        self.layers = nn.Sequential(*(Block(width) for _ in range(layers)))
        self.head_norm = nn.LayerNorm(width)
        self.head_counts = nn.Linear(width, 2 * len(PHONES))
        nn.init.constant_(self.head_counts.bias, -4)
        self.head_streams = nn.Linear(width, 2 * (len(PHONES) + 1))
        self.head_pool = nn.Linear(width, 128)
        self.head_whole = nn.Linear(256, 4)

    def forward(self, mel: Tensor, encoded: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor]:
        """Three views of a shout.

        counts (batch, frame, phone, 2): log odds that one voice, or several, say it, against none.
        streams (batch, frame, 2, phone + blank): each word spelled out, for CTC.
        whole (batch, 4): log odds of different words; then logits of one, two and three voices.
        """
        encoded, batch = self.encoder(mel) if encoded is None else encoded, mel.shape[0]
        evened = self.even_out(encoded.flatten(0, 1)).view(batch, -1, 3 * whisper.WIDTH)
        frames = self.head_norm(self.layers(self.stem(mel) + self.gather(evened)))
        pooled = functional.gelu(self.head_pool(frames))
        return (
            self.head_counts(frames).view(batch, -1, len(PHONES), 2).float(),
            self.head_streams(frames).view(batch, -1, 2, len(PHONES) + 1).float().log_softmax(-1),
            self.head_whole(torch.cat([pooled.mean(1), pooled.amax(1)], -1)).float(),
        )
