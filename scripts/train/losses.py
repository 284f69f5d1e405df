"""What each of the ear's outputs is taught."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from train.library import Library
from train.network import Heard, Network
from train.scenes import NOBODY, Batch

WEIGHTS = {
    "said": 2.0,
    "words": 0.5,
    "phones": 0.1,
    "unison": 2.0,
    "voices": 0.5,
    "lag": 0.5,
    "active": 0.5,
}
SHARPNESS = 20
# Wrong texts are drawn from this many of the answers that the network finds likeliest.
CONFUSABLE = 24
# One voice agrees with itself, which is easy, so it counts for little.
LONE_UNISON = 0.2


def fast(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda")


def masked(bands: Tensor) -> Tensor:
    """Up to two runs of bands and one of frames, hidden under the mean."""
    mean = bands.mean((1, 2), keepdim=True)
    for axis, widest in ((1, 9), (1, 9), (2, 5)):
        middle, reach = torch.rand(2, len(bands), 1, device=bands.device)
        places = torch.arange(bands.shape[axis], device=bands.device)
        hidden = (places - middle * len(places)).abs() < (reach - 0.5) * widest
        bands = torch.where(hidden.unsqueeze(3 - axis), mean, bands)
    return bands


def in_either_order(fit: Tensor) -> Tensor:
    """The loss of [scene, output, voice] log-likelihoods, when either output may take a voice."""
    straight, crossed = fit[:, 0, 0] + fit[:, 1, 1], fit[:, 0, 1] + fit[:, 1, 0]
    return math.log(2) - torch.logaddexp(straight, crossed)


def _first_two(seats: Tensor) -> Tensor:
    """A lone voice fills both outputs."""
    return torch.where(seats[:, :2] == NOBODY, seats[:, :1], seats[:, :2])


class Losses:
    def __init__(self, library: Library, device: torch.device) -> None:
        self.device = device
        self.answer_count = library.answer_count
        self.spellings = torch.as_tensor(library.spellings, device=device)
        self.answer_ids = torch.as_tensor(library.answer_ids, device=device)

    @torch.no_grad()
    def lexicon(self, network: Network) -> Tensor:
        """Every answer's vector, as the network now has it."""
        parts = self.spellings[: self.answer_count].split(4096)
        with fast(self.device):
            return torch.cat([network.read(ids)[1] for ids in parts])

    def __call__(self, network: Network, batch: Batch, lexicon: Tensor) -> dict[str, Tensor]:
        batch = Batch(*(torch.as_tensor(part).to(self.device, non_blocking=True) for part in batch))
        bands = network.spectrogram(batch.sound)
        with fast(self.device):
            heard = network.listen(masked(bands) if network.training else bands)
        texts = self._texts(batch, heard, lexicon)
        with fast(self.device):
            ids = self.spellings[texts.flatten()]
            states, vectors = network.read(ids)
            said = network.verify(heard.frames, ids, states)

        answers, speaks = batch.answers, batch.answers != NOBODY
        voices = speaks.sum(1)
        agree = ((answers == answers[:, :1]) | ~speaks).all(1)
        # The two words and the two streams cannot hold a third answer.
        two_at_most = ~speaks[:, 2] | (answers[:, 2:] == answers[:, :2]).any(1)
        unison = functional.binary_cross_entropy_with_logits(
            heard.unison, agree.float(), (voices > 1) + LONE_UNISON * (voices == 1)
        )
        return {
            "said": functional.nll_loss(said, self.who_said(texts, batch).flatten()),
            "words": (
                self._words(heard, batch, texts, vectors) * two_at_most * speaks[:, 0]
            ).mean(),
            "phones": (self._phones(heard, batch) * two_at_most).mean(),
            "unison": unison,
            "voices": functional.nll_loss(heard.voices, voices),
            "lag": functional.nll_loss(heard.lag, batch.lag),
            "active": functional.nll_loss(heard.active.flatten(0, 1), batch.active.flatten()),
        }

    def _either(self, share: float, one: Tensor, other: Tensor) -> Tensor:
        return torch.where(torch.rand(one.shape, device=self.device) < share, one, other)

    @torch.no_grad()
    def _texts(self, batch: Batch, heard: Heard, lexicon: Tensor) -> Tensor:
        """Four for each scene: what was said, and what it is most easily taken for."""
        likeliest = (heard.words @ lexicon.T).topk(min(CONFUSABLE, len(lexicon))).indices
        ranks = torch.rand(len(likeliest), 2, 2, device=self.device) ** 2 * likeliest.shape[2]
        confused = likeliest.gather(2, ranks.long()).flatten(1)
        said = self._either(0.7, batch.answers, batch.forms)
        first, second = batch.answers[:, 0], batch.answers[:, 1]
        columns = [
            torch.where(first != NOBODY, said[:, 0], confused[:, 3]),
            torch.where((second != NOBODY) & (second != first), said[:, 1], confused[:, 1]),
            self._either(0.5, confused[:, 0], confused[:, 2]),
            self._either(0.5, batch.near, torch.randint_like(batch.near, self.answer_count)),
        ]
        return torch.stack(columns, 1)

    def _gives(self, texts: Tensor, answers: Tensor, forms: Tensor) -> Tensor:
        """The letters of "a way" are also those of the answer "away": such a text gives both."""
        return (self.answer_ids[texts] == answers) | (texts == forms)

    def who_said(self, texts: Tensor, batch: Batch) -> Tensor:
        """For each of a scene's texts: 0 for nobody, 1 for only some, 2 for everybody."""
        sayers = self._gives(texts[..., None], batch.answers[:, None], batch.forms[:, None]).sum(2)
        voices = (batch.answers != NOBODY).sum(1, keepdim=True)
        return (sayers > 0) * (1 + (sayers == voices).long())

    def _words(self, heard: Heard, batch: Batch, texts: Tensor, vectors: Tensor) -> Tensor:
        """Each word vector must pick its voice's answer among all the texts of the batch."""
        choice = (SHARPNESS * heard.words @ vectors.T).log_softmax(-1)
        answers, forms = (_first_two(seats)[..., None] for seats in (batch.answers, batch.forms))
        right = self._gives(texts.flatten(), answers, forms)
        return in_either_order(choice[:, :, None].masked_fill(~right[:, None], -50).logsumexp(-1))

    def _phones(self, heard: Heard, batch: Batch) -> Tensor:
        """Each stream must spell one voice's form, or stay blank when nobody answers."""
        forms = _first_two(batch.forms)
        letters = self.spellings[forms][..., 1:] * (forms != NOBODY)[..., None]
        streams = heard.phones[:, :, [0, 0, 1, 1]].transpose(0, 1).flatten(1, 2)
        targets = letters[:, [0, 1, 0, 1]].flatten(0, 1)
        lengths = torch.full((len(targets),), len(streams)), (targets > 0).sum(1).cpu()
        cost = functional.ctc_loss(streams, targets, *lengths, reduction="none", zero_infinity=True)
        return in_either_order(-cost.view(-1, 2, 2))


def total(losses: dict[str, Tensor]) -> Tensor:
    return torch.stack([WEIGHTS[name] * loss for name, loss in losses.items()]).sum()
