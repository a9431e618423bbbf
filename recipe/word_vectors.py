"""Train the shipped word vectors, from a sentence encoder and the model-written topic lists."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from aspectly.text.language import ENGLISH, detect_language
from aspectly.vectors.words import MODIFIER_WEIGHT, words_of
from recipe.common import arguments, reviews
from recipe.meanings import sentence_vectors

ENCODER = "sentence-transformers/all-MiniLM-L12-v2"
_LISTS = Path(__file__).parent / "topics"
_REVIEWS = ("amazon-stars/[cd]*.gz", "unlabelled/airline*", "unlabelled/[hmr]*", "unlabelled/cl*")
_FEWEST_USES = 8
_ITSELF, _OVERALL = "itself", "overall"
_SIZE, _STEPS, _TEMPERATURE, _SUBJECT_SCALE = 64, 1000, 0.12, 12.0
# Learnt vectors alone put every unfamiliar word near some topic, so a part stays as pretrained.
_KEPT_SIZE, _KEPT_WEIGHT = 128, 0.8
_WHOLES = (_ITSELF, _OVERALL)
# Of these, as of an unnamed aspect, only the expression tells the topic: "runs small".
_ALWAYS_GENERAL = "product item device unit works worked working runs feels".split()
Topics = dict[str, list[str]]


def _lists(text: str) -> Topics:
    topics: Topics = defaultdict(list)
    for name, terms in re.findall(r"^([^#:\n]+):(.*)", text, re.MULTILINE):
        topics[name.strip()] += [term for term in [name, *terms.split(",")] if words_of(term)]
    return topics


def _domains() -> Iterator[Topics]:
    for path in sorted(_LISTS.glob("*.txt")):
        for block in re.split(r"^#.*", path.read_text("utf-8"), flags=re.MULTILINE)[1:]:
            yield {
                name: [term for term in terms if term != _ITSELF]
                for name, terms in _lists(block).items()
            }


def _vocabulary(data: Path, terms: Sequence[str], expressions: Sequence[str]) -> list[str]:
    """Words of the lists' terms come first: a typo is mended only into one of those."""
    from transformers import AutoTokenizer

    paths = sorted(path for pattern in _REVIEWS for path in data.glob(pattern))
    texts = (text for path in paths for text in reviews(path) if detect_language(text) == ENGLISH)
    uses = Counter(word for text in texts for word in set(words_of(text)))
    common = [word for word, count in uses.items() if count >= _FEWEST_USES]
    general = sorted({*common, *AutoTokenizer.from_pretrained(ENCODER).get_vocab()})
    written = [word for text in (*terms, *expressions) for word in words_of(text)]
    return list(dict.fromkeys(written + [w for w in general if w.isalpha() and w.isascii()]))


class _Network(nn.Module):
    """One map for all words, so that words outside the lists move with those inside."""

    def __init__(self, pretrained: Tensor, subjects: int) -> None:
        super().__init__()
        self.pretrained = functional.normalize(pretrained - pretrained.mean(0)) * 16
        size = pretrained.shape[1]
        self.linear = nn.Linear(size, _SIZE, bias=False)
        self.bend = nn.Sequential(nn.Linear(size, 512), nn.GELU(), nn.Linear(512, _SIZE))
        self.dropout = nn.Dropout(0.25)
        self.subjects = nn.Parameter(torch.randn(_SIZE, subjects) * 0.1)

    def words(self, rows: Tensor) -> Tensor:
        vectors = self.dropout(self.pretrained[rows])
        mapped: Tensor = self.linear(vectors) + self.bend(vectors)
        return mapped

    def table(self) -> Tensor:
        learnt = self.eval().words(torch.arange(len(self.pretrained)))
        _, axes = torch.linalg.eigh(self.pretrained.T @ self.pretrained)
        kept = functional.normalize(self.pretrained @ axes[:, -_KEPT_SIZE:])
        return torch.cat([learnt, _KEPT_WEIGHT * kept * learnt.norm(dim=1, keepdim=True)], 1)

    def forward(self, phrases: Sequence[Tensor], modifier_weight: float) -> Tensor:
        rows = pad_sequence(list(phrases), True, -1, "left")
        vectors = torch.zeros(*rows.shape, _SIZE)
        vectors[rows >= 0] = self.words(rows[rows >= 0])
        return functional.normalize(modifier_weight * vectors[:, :-1].sum(1) + vectors[:, -1])


def _topic_loss(network: _Network, topics: list[list[Tensor]], rng: random.Random) -> Tensor:
    """Within one domain, a term should lie nearest to other terms of its topic."""
    drawn = [rng.choices(terms, k=12) for terms in topics]
    vectors = network([term for terms in drawn for term in terms], MODIFIER_WEIGHT)
    halves = vectors.view(len(topics), 2, 6, _SIZE)
    own = torch.arange(len(topics)).repeat_interleave(6)
    scores = [halves[:, side].flatten(0, 1) @ halves[:, 1 - side].mean(1).T for side in (0, 1)]
    return functional.cross_entropy(torch.cat(scores) / _TEMPERATURE, own.repeat(2))


def _train(
    network: _Network, domains: list[list[list[Tensor]]], subjects: list[list[Tensor]]
) -> None:
    rng = random.Random(0)
    labelled = [(phrase, index) for index, phrases in enumerate(subjects) for phrase in phrases]
    optimiser = torch.optim.AdamW(network.parameters(), 2e-3, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, _STEPS)
    for _ in range(_STEPS):
        # Words drawn at random imply no subject. The first subject is the general one.
        noise = [torch.randint(len(network.pretrained), [rng.randint(1, 3)]) for _ in range(40)]
        drawn = rng.sample(labelled, 96) + [(phrase, 0) for phrase in noise]
        phrases, classes = zip(*drawn, strict=True)
        scores = (
            _SUBJECT_SCALE * network(phrases, 1) @ functional.normalize(network.subjects, dim=0)
        )
        loss = functional.cross_entropy(scores, torch.tensor(classes))
        for topics in rng.sample(domains, 2):
            loss += _topic_loss(network, topics, rng)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()


def _mostly_under(heading: str, domains: Sequence[Topics], lead: int) -> list[str]:
    """Terms that `lead` more domains list under this heading than under a topic."""
    votes: Counter[str] = Counter()
    for name, terms in (topic for topics in domains for topic in topics.items()):
        votes.update(dict.fromkeys(terms, (name == heading) - (name not in _WHOLES)))
    return sorted(term for term, count in votes.items() if count >= lead)


def _lines(texts: Sequence[str]) -> np.ndarray:
    return np.frombuffer("\n".join(texts).encode(), np.uint8)


def main() -> None:
    """Train, and write the file that `aspectly.vectors.words` reads."""
    parser = arguments(__doc__)
    parser.add_argument("-o", "--output", type=Path, required=True)
    options = parser.parse_args()
    domains, subjects = list(_domains()), _lists((_LISTS / "expressions.subjects").read_text())
    terms = [term for topics in domains for terms in topics.values() for term in terms]
    words = _vocabulary(options.data, terms, [one for ones in subjects.values() for one in ones])
    rows = {word: row for row, word in enumerate(words)}

    def encoded(topics: Topics) -> list[list[Tensor]]:
        return [
            [torch.tensor([rows[w] for w in words_of(t)]) for t in ts] for ts in topics.values()
        ]

    torch.manual_seed(0)
    network = _Network(sentence_vectors(words, ENCODER), len(subjects))
    _train(network, list(map(encoded, domains)), encoded(subjects))
    with torch.no_grad():
        table = network.table().numpy()
    scales = np.abs(table).max(1) / 127
    names = {name for topics in [*domains, subjects] for name in topics}
    np.savez(
        options.output,
        words=_lines(words),
        aspect_words=len({word for term in terms for word in words_of(term)}),
        table=np.round(table / scales[:, None]).astype(np.int8),
        scales=scales,
        names=_lines(sorted(names - {_ITSELF, _OVERALL})),
        products=_lines(_mostly_under(_ITSELF, domains, 1)),
        general=_lines([*_ALWAYS_GENERAL, *_mostly_under(_OVERALL, domains, 2)]),
    )


if __name__ == "__main__":
    main()
