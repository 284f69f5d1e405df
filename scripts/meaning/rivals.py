"""Simpler classifiers on the same lines: PYTHONPATH=scripts python -m meaning.rivals."""

import random
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_union

from bench import understanding as bench
from meaning.lessons import LABELS, Lesson, courses
from meaning.network import Network, small_tokenizer
from voicehost import lang as language
from voicehost import meaning
from voicehost.dialogue.messages import typed
from voicehost.dialogue.understanding import Classifier

Features = Callable[[Sequence[str]], torch.Tensor]


def linear(features: Features, lessons: Sequence[Lesson], decay: float) -> Classifier:
    inputs = features([lesson.text for lesson in lessons])
    right = torch.tensor([[label in x.meanings for label in LABELS] for x in lessons]).float()
    weights = torch.zeros(inputs.shape[1], len(LABELS), requires_grad=True)
    bias = torch.zeros(len(LABELS), requires_grad=True)
    optimiser = torch.optim.Adam([weights, bias], 0.1, weight_decay=decay)
    for _ in range(120):
        optimiser.zero_grad()
        targets = right / right.sum(1, keepdim=True)
        torch.nn.functional.cross_entropy(inputs @ weights + bias, targets).backward()
        optimiser.step()

    @torch.no_grad()
    def classify(text: str) -> dict[str, float]:
        scores = features([meaning.plain(text)]) @ weights + bias
        return dict(zip(LABELS, scores[0].double().softmax(0).tolist(), strict=True))

    return classify


def n_grams(texts: Sequence[str]) -> Features:
    words = TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"[\w']+|[@?,]", min_df=2)
    letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), min_df=2)
    both = make_union(words, letters).fit(texts)

    def features(lines: Sequence[str]) -> torch.Tensor:
        found = both.transform(lines).tocoo()
        places = np.array([found.row, found.col])
        values = found.data.astype(np.float32)
        return torch.sparse_coo_tensor(places, values, found.shape, check_invariants=False)

    return features


def static_embedding(texts: Sequence[str]) -> Features:
    """The mean of the encoder's input vectors."""
    tokenizer, kept = small_tokenizer(texts)
    network = Network(kept, len(LABELS))
    vectors = network.norm(network.pieces.weight)

    def features(lines: Sequence[str]) -> torch.Tensor:
        means = torch.stack([vectors[tokenizer.encode(line).ids].mean(0) for line in lines])
        return 6 * torch.nn.functional.normalize(means)

    return features


def main() -> None:
    rng = random.Random(1)
    lessons = [lesson for course in courses() * 2 for lesson in course.epoch(rng)]
    texts = [lesson.text for lesson in lessons]
    rivals = {
        "n-grams": linear(n_grams(texts), lessons, 1e-7),
        "static embedding": linear(static_embedding(texts), lessons, 1e-6),
        "tuned encoder (shipped)": meaning.classify,
    }
    print(bench.heading())
    for name, classify in rivals.items():
        for split in ("dev", "unusual"):
            outcomes: Counter[str] = Counter()
            for lang in language.languages():
                lines = bench.lines_of(split, lang)
                outcomes += bench.score(lines, lambda line: typed(line.text), lang, classify)
            print(bench.row(f"{name}, {split}", outcomes), flush=True)


if __name__ == "__main__":
    main()
