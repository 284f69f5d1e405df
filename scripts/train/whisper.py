"""Whisper tiny's encoder, frozen: it has heard more voices than we could ever teach."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from voicehost.hearing.shout.sound import BANDS

WIDTH, HEADS, LAYERS, POSITIONS = 384, 6, 4, 128
OUR_NAMES = {
    "self_attn_layer_norm": "before_attention",
    "self_attn.q_proj": "query",
    "self_attn.k_proj": "key",
    "self_attn.v_proj": "value",
    "self_attn.out_proj": "attended",
    "final_layer_norm": "before_widening",
    "fc1": "widen",
    "fc2": "narrow",
    "embed_positions.weight": "positions",
}


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.before_attention, self.before_widening = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.query, self.value, self.attended = (nn.Linear(WIDTH, WIDTH) for _ in range(3))
        self.key = nn.Linear(WIDTH, WIDTH, bias=False)
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)

    def forward(self, frames: Tensor) -> Tensor:
        normed = self.before_attention(frames)
        query, key, value = (
            part(normed).view(frames.shape[0], -1, HEADS, WIDTH // HEADS).transpose(1, 2)
            for part in (self.query, self.key, self.value)
        )
        # On a CPU and so few frames, this beats torch's fused attention.
        weights = (query @ key.transpose(2, 3) * (WIDTH // HEADS) ** -0.5).softmax(-1)
        frames = frames + self.attended((weights @ value).transpose(1, 2).flatten(2))
        return frames + self.narrow(functional.gelu(self.widen(self.before_widening(frames))))


def neighbours(frames: Tensor, stride: int) -> Tensor:
    """Each frame beside the previous and the next: a convolution becomes a matrix product."""
    padded = functional.pad(frames, (0, 0, 1, 1))
    return torch.cat([padded[:, :-2:stride], padded[:, 1:-1:stride], padded[:, 2::stride]], -1)


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.conv2 = nn.Linear(3 * BANDS, WIDTH), nn.Linear(3 * WIDTH, WIDTH)
        self.register_buffer("positions", torch.zeros(POSITIONS, WIDTH))
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        own = self.requires_grad_(False).state_dict()
        saved = load_file(hf_hub_download("openai/whisper-tiny", "model.safetensors"))
        for name, weights in saved.items():
            name = name.removeprefix("model.encoder.")
            for theirs, ours in OUR_NAMES.items():
                name = name.replace(theirs, ours)
            if name in own:
                flat = weights.transpose(1, 2).flatten(1) if weights.ndim == 3 else weights
                own[name].copy_(flat[: len(own[name])])

    def forward(self, mel: Tensor) -> Tensor:
        """(batch, 40 ms frame, 3 * WIDTH): what its last three layers make of the sound."""
        frames = functional.gelu(self.conv1(neighbours(mel.to(self.positions.dtype), 1)))
        frames = functional.gelu(self.conv2(neighbours(frames, 2)))
        positions = self.positions[: frames.shape[1]]
        frames, seen = frames + positions, []
        for layer in self.layers:
            frames = layer(frames)
            seen.append(frames[:, ::2] + frames[:, 1::2])
        return torch.cat([functional.layer_norm(each, (WIDTH,)) for each in seen[1:]], -1)
