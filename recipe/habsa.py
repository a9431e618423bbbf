"""Train the shipped `habsa` weights, from the encoder of an unpruned `joint` model."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from pathlib import Path

from aspectly.evaluation.examples import Example, Label
from aspectly.models.folder import ModelFolder, write_config
from aspectly.models.habsa import KIND
from aspectly.models.mentions import MentionPrior
from aspectly.models.questions import InputConfig
from aspectly.training.aspect_data import Item, items_of
from aspectly.training.habsa import Recipe, TrainableClassifier
from aspectly.training.habsa_network import Architecture
from aspectly.training.trainer import Checkpoint, Schedule
from recipe.labelled import asked_reviews
from recipe.pool import Pool, opinion_sources
from recipe.splits import (
    SEMEVAL_TRAIN,
    fingerprint,
    held_out,
    is_own_dev,
    read_all,
    training_arguments,
    written_asked,
)

FIRST_STAGE = Recipe(
    architecture=Architecture(mention_head=True),
    # The gate alone needs many epochs to learn what a second segment gives at once.
    input_config=InputConfig("sentence", appends_aspect=True),
    schedule=Schedule(epochs=1, encoder_rate=8e-5, head_rate=1e-3, batch_tokens=800),
    # Its labels are about as frequent as they are in use, so balancing would only skew them.
    balances_classes=False,
)
# Tying an asked term to the right clause takes longer to learn than the rest.
SECOND_STAGE = replace(
    FIRST_STAGE, schedule=Schedule(3, 1e-4, 1e-3, batch_tokens=500), evidence_weight=1.0
)
# Written questions alone teach that half of all sentences touch the aspect. In use, few do.
THIRD_STAGE = replace(SECOND_STAGE, schedule=Schedule(3, 8e-5, 5e-4, batch_tokens=600, seed=1))
# Fitted on dev, with the bias lowered so that a count errs on the low side.
MENTION_PRIOR = MentionPrior(likeness=5.7, bias=-3.6, per_log_sentences=-3.3, statement=8)
_ASKED = "Written, asked"
_TERM_WEIGHTS = {
    "SemEval-2014 and ASTE-V2": 1.5,
    "DMASTE electronics": 0.1,
    "DMASTE, other": 0.05,
    "MAMS": 1.0,
    "Written": 1.0,
    "SST-5": 0.03,
    "Stars": 0.25,
    "Hu and Liu": 0.4,
}
_RESTAURANT_CATEGORIES = ("food", "service", "price", "ambience")


def _term_items(sentences: Iterable[Example], weight: float) -> Iterator[Item]:
    for sentence in sentences:
        yield from items_of(replace(sentence, weight=weight))
        # A grade of the whole sentence answers the question "overall".
        yield from (Item(sentence.text, x, weight) for x in sentence.labels if not x.spans)


def _category_items(examples: Iterable[Example], weight: float, absent: float) -> Iterator[Item]:
    rng = random.Random(0)
    for example in examples:
        yield from items_of(replace(example, labels=(), weight=weight))
        unlabelled = [c for c in _RESTAURANT_CATEGORIES if all(c != x.term for x in example.asked)]
        if absent and unlabelled:
            label = Label(None, None, None, term=rng.choice(unlabelled), mentioned=False)
            yield Item(example.text, label, absent)


def items(data: Path, semeval: Path) -> dict[str, list[Item]]:
    """Each source's items, less all that are held out."""
    barred = held_out(data, semeval)

    def kept(examples: Iterable[Example]) -> Iterator[Example]:
        return (e for e in examples if fingerprint(e.text) not in barred and not is_own_dev(e))

    pool, sources = Pool(data, semeval), opinion_sources(data, semeval)
    restaurants, mams = (
        kept(read_all([path]))
        for path in (semeval / SEMEVAL_TRAIN["rest"], data / "mams/ACSA/train.xml")
    )
    return {
        **{
            name: list(_term_items(pool.passages(sources[name], 0), weight))
            for name, weight in _TERM_WEIGHTS.items()
        },
        "SemEval-2014 categories": list(_category_items(restaurants, 0.6, absent=0.4)),
        "MAMS categories": list(_category_items(mams, 0.1, absent=0)),
        _ASKED: list(_category_items(kept(written_asked()), 1, absent=0)),
    }


def _others(pool: dict[str, list[Item]], share: float) -> list[Item]:
    others = (item for name, source in pool.items() if name != _ASKED for item in source)
    return [replace(item, weight=share * item.weight) for item in others]


def second_stage_items(pool: dict[str, list[Item]]) -> list[Item]:
    """Mostly asked aspects, with enough of the rest that it is not forgotten."""
    return _reweighted(pool[_ASKED], 1, 0.4) + _others(pool, 0.1)


def _reweighted(items: Iterable[Item], present: float, absent: float) -> list[Item]:
    return [replace(item, weight=present if item.label.mentioned else absent) for item in items]


def _real_items(data: Path, split: str) -> Iterator[Item]:
    return (item for one in asked_reviews(data, split, by_sentence=True) for item in items_of(one))


def third_stage_items(pool: dict[str, list[Item]], data: Path, semeval: Path) -> list[Item]:
    """Mostly sentences of real reviews, asked about what they do and do not speak of."""
    real = _reweighted(_real_items(data, "training"), 1, 0.07)
    real += _reweighted(_real_items(data, "near misses"), 1, 0.45)
    barred = held_out(data, semeval)
    return [
        *(item for item in real if fingerprint(item.text) not in barred),
        *_reweighted(pool[_ASKED], 0.3, 0.15),
        *_others(pool, 0.15),
    ]


def validation_items(data: Path) -> list[Item]:
    """Written questions, and real ones with a tenth of their unmentioned aspects."""
    real = enumerate(_real_items(data, "dev"))
    return [
        *(item for one in written_asked() if is_own_dev(one) for item in items_of(one)),
        *(item for at, item in real if item.label.mentioned or at % 11 == 0),
    ]


def main() -> None:
    """Pool the sets, train and export."""
    options = training_arguments(__doc__, model=True).parse_args()
    pool = items(options.data, options.semeval)
    for name, source in pool.items():
        print(f"{name}: {len(source):,} items", flush=True)
    validation = validation_items(options.data)
    classifier = TrainableClassifier(FIRST_STAGE, options.model)
    for name, recipe, training in (
        ("first", FIRST_STAGE, [item for source in pool.values() for item in source]),
        ("second", SECOND_STAGE, second_stage_items(pool)),
        ("third", THIRD_STAGE, third_stage_items(pool, options.data, options.semeval)),
    ):
        classifier.recipe = recipe
        checkpoint = Checkpoint.of(options.output / name, recipe, training)
        history = classifier.fit(training, validation, checkpoint)
    classifier.save(options.output, history, classifier.score(validation))
    config = ModelFolder.open(options.output, KIND).config
    write_config(options.output, KIND, config | {"mention_prior": asdict(MENTION_PRIOR)})


if __name__ == "__main__":
    main()
