"""Train a model's catalogue of issues: the adapter, and a vector for each name.

It is written into the model's folder. Text in other languages is read by the shipped model.
"""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from aspectly.evaluation.examples import Example
from aspectly.issues.adapter import Adapter, Vocabulary
from aspectly.issues.catalogue import CATALOGUE
from aspectly.models.folder import MULTILINGUAL
from aspectly.models.joint import JointModel
from aspectly.models.statements import VECTOR_SIZE, pooled_vector, unpacked
from aspectly.parallel import map_each, usable_cores
from aspectly.training.trainer import Schedule, fit
from aspectly.vectors.words import words_of
from recipe.common import arguments
from recipe.languages import OTHER_LANGUAGES, native, written_in
from recipe.names import Name, topics_of_names, with_merged_names
from recipe.pool import Pool
from recipe.statements import indirect_statements, phrases, statement_sources, survey_answers
from recipe.wordings import worded_passages

# A rarer name is mostly too particular to be true of other people's reviews.
_FEWEST_USES, _FEWEST_OF_A_WORD = 3, 2
_TIMES_WORDED = 2
_SCHEDULE, _BATCH = Schedule(epochs=3, encoder_rate=0, head_rate=1e-3, batch_tokens=0), 256
_TEMPERATURE, _IMPOSSIBLE = 0.07, -1e4
# Some of a nearby statement's vector is mixed in, as a passage's other clauses are in use.
_MOST_MIXED_IN, _NEARBY = 0.7, 30


class _Said(NamedTuple):
    name: Name
    clause: str
    vector: bytes


def _statements(model: JointModel, passage: Example) -> Iterator[_Said]:
    for window in model.windows(passage.text):
        vectors = model.run(window, (), passage.column_polarity).vectors
        for one in passage.statements or ():
            if vectors is not None and (tokens := window.tokens(one.span)):
                clause = passage.text[slice(*one.span)]
                yield _Said((one.kind, one.issue), clause, pooled_vector(vectors, tokens))


def _read(folder: Path, passages: Iterable[Example]) -> list[_Said]:
    read = partial(_statements, JointModel(folder, 1))
    named = (one for one in with_merged_names(passages) if one.statements)
    return list(chain.from_iterable(map_each(lambda x: list(read(x)), named, usable_cores())))


class _Network(nn.Module):
    """The adapter, which starts by changing nothing, and a prototype for each name."""

    def __init__(self, words: int, prototypes: Tensor) -> None:
        super().__init__()
        self.matrix = nn.Parameter(torch.eye(VECTOR_SIZE))
        self.table = nn.Parameter(torch.zeros(words, VECTOR_SIZE))
        self.prototypes = nn.Parameter(prototypes.clone())


def _int8(rows: Tensor) -> tuple[Tensor, Tensor]:
    scales = rows.abs().amax(1).clamp(min=1e-9) / 127
    return (rows / scales[:, None]).round().char(), scales


def _means(vectors: Tensor, labels: Tensor) -> Tensor:
    sums = torch.zeros(int(labels.max()) + 1, VECTOR_SIZE).index_add(0, labels, vectors)
    return functional.normalize(sums)


def _trained(
    vocabulary: Vocabulary, said: Sequence[_Said], labels: Tensor, kinds: Tensor
) -> _Network:
    """It learns to tell each name from all others of its kind, and to stay near where it was."""
    vectors = torch.tensor(unpacked([one.vector for one in said]))
    start = _means(vectors, labels)
    network = _Network(len(vocabulary.rows), start)

    def loss_of(batch: Tensor, device: torch.device) -> Tensor:
        nearby = (batch + torch.randint_like(batch, -_NEARBY, _NEARBY)) % len(said)
        mixed = vectors[batch] + _MOST_MIXED_IN * torch.rand(len(batch), 1) * vectors[nearby]
        bags = vocabulary.bags([said[at].clause for at in batch.tolist()])
        rows, starts, weights = (torch.tensor(x, device=device) for x in bags)
        words = functional.embedding_bag(
            rows, network.table, starts, mode="sum", per_sample_weights=weights
        )
        found = functional.normalize(
            functional.normalize(mixed).to(device) @ network.matrix + words
        )
        own = labels[batch]
        logits = (found @ functional.normalize(network.prototypes).T).float() / _TEMPERATURE
        logits = logits.masked_fill((kinds != kinds[own, None]).to(device), _IMPOSSIBLE)
        drift = 1 - (found * start[own].to(device)).sum(1).mean()
        return functional.cross_entropy(logits, own.to(device)) + drift

    orders = (random.Random(x).sample(range(len(said)), len(said)) for x in range(_SCHEDULE.epochs))
    fit(network, [torch.tensor(order).split(_BATCH) for order in orders], loss_of, _SCHEDULE, None)
    return network.requires_grad_(False)


def _write(path: Path, said: Sequence[_Said]) -> None:
    topics, uses = topics_of_names(), Counter(x.name for x in said if x.clause != x.name[1])
    names = sorted(name for name in topics if uses[name] >= _FEWEST_USES)
    places, kinds = {name: at for at, name in enumerate(names)}, [kind for kind, _ in names]
    said = [one for one in said if one.name in places]
    clauses, labels = [x.clause for x in said], torch.tensor([places[x.name] for x in said])
    counts = Counter(word for clause in set(clauses) for word in set(words_of(clause)))
    words = ["", *sorted(word for word in counts if counts[word] >= _FEWEST_OF_A_WORD)]
    vocabulary = Vocabulary(words)
    network = _trained(vocabulary, said, labels, torch.tensor(list(map(kinds.index, kinds))))
    matrix, table, scales = (x.numpy() for x in (network.matrix, *_int8(network.table)))
    adapter = Adapter(vocabulary, matrix, table, scales)
    vectors = _means(torch.tensor(adapter(unpacked([x.vector for x in said]), clauses)), labels)
    np.savez_compressed(
        path,
        names=[issue for _, issue in names],
        kinds=kinds,
        uses=[uses[name] for name in names],
        subjects=[topics[name].lower() for name in names],
        vectors=_int8(vectors)[0].numpy(),
        words=np.frombuffer("\n".join(words).encode(), np.uint8),
        matrix=matrix,
        table=table,
        scales=scales,
    )


def write_catalogue(folder: Path, data: Path, pool: Pool, left_out: bool = False) -> None:
    """With `left_out`, only from the domains that `joint-left-out` has seen."""
    english, others = pool.of(statement_sources(data)), []
    if not left_out:
        english += worded_passages(english[:], _TIMES_WORDED)
        english += pool.of(statement_sources(data, left_out=True))
        english += pool.passages([*survey_answers(), *indirect_statements()])
        for code in OTHER_LANGUAGES:
            own = pool.passages([*native(data, code, "train"), *written_in(code)])
            others += [*own, *worded_passages(own, _TIMES_WORDED, f"languages/{code}")]
    # Users describe their own issues in words like the names.
    english += list(phrases(english, term_weight=0))
    _write(folder / CATALOGUE, _read(folder, english) + _read(MULTILINGUAL, others))


def main() -> None:
    """Write the catalogue of a trained model."""
    parser = arguments(__doc__, semeval=True)
    parser.add_argument("--model", type=Path, required=True, help="an English `joint` folder")
    parser.add_argument("--left-out", action="store_true", help="keep out the left-out domains")
    options = parser.parse_args()
    pool = Pool(options.data, options.semeval)
    write_catalogue(options.model, options.data, pool, options.left_out)


if __name__ == "__main__":
    main()
