"""Train the shipped `joint-multilingual`: a large teacher, then its student, which is pruned.

The same command resumes a stopped run.
"""

import os
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

import torch
from torch.nn import functional

from aspectly.evaluation.examples import Coverage, Example, Label
from aspectly.models.joint import JointModel
from aspectly.parallel import usable_cores
from aspectly.training.encoders import load_encoder
from aspectly.training.joint_folder import THRESHOLDS, TrainableJoint
from aspectly.training.joint_network import JointNetwork
from aspectly.training.trainer import Schedule
from recipe import languages
from recipe.joint import new_student
from recipe.languages import LANGUAGES, OTHER_LANGUAGES, TRANSLATED_INTO
from recipe.meanings import MULTILINGUAL_ENCODER
from recipe.names import with_merged_names
from recipe.pool import Pool, opinion_sources, weighted
from recipe.ranges import typical_texts
from recipe.sources import check_sources
from recipe.splits import training_arguments
from recipe.stages import Stages, stored
from recipe.statements import phrases, statement_sources, survey_answers
from recipe.teacher import add_statement_head, with_frozen_start
from recipe.thresholds import tune_multilingual
from recipe.unlabelled import recombined
from recipe.vocabulary import tokenizer_of, trimmed, use_vocabulary
from recipe.wordings import worded_passages

STUDENT = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_TEACHER_FIRST = Schedule(epochs=1, encoder_rate=1e-4, head_rate=1e-3, batch_tokens=800)
_TEACHER_NATIVE = Schedule(epochs=2, encoder_rate=8e-5, head_rate=5e-4, batch_tokens=800)
_STUDENT = Schedule(epochs=1, encoder_rate=2e-4, head_rate=1e-3, batch_tokens=1000)
_PRUNED = Schedule(epochs=2, encoder_rate=2e-4, head_rate=5e-4, batch_tokens=1000)
_STUDENT_LESSON_STEPS, _PRUNED_LESSON_STEPS = 1200, 3500
# More would cost over 30% of the English model's speed, as these languages take more tokens.
_WEIGHTS_KEPT = 0.45
_REVIEWS_ASKED = 0.5
_TIMES_RECOMBINED = {"es": 1.0, "it": 2.0, "nl": 2.0}
_BRIDGED_CLAUSES = 6000
_TRANSLATED_DOMAINS = ("restaurant", "laptop", "food")


def _times(weight: float, passages: Iterable[Example]) -> list[Example]:
    return list(weighted(passages, weight))


def _with_opinions(passages: Sequence[Example], model: Path) -> Iterator[Example]:
    """Where only statements are labelled, the English model labels the opinions."""
    joint = JointModel(model, usable_cores())
    for passage, found in zip(passages, joint.pipe(x.text for x in passages), strict=True):
        if passage.coverage or passage.column_polarity:
            yield passage
            continue
        labels = tuple(
            Label.graded(x.strength, x.aspect.offsets if x.aspect else None, x.expression.offsets)
            for x in found
            if x.kind == "opinion" and x.expression
        )
        yield replace(passage, labels=labels, coverage=Coverage.EXPRESSIONS | Coverage.UNNAMED)


def _translations(data: Path, pool: Pool, domains: Sequence[str]) -> Iterator[Example]:
    """M-ABSA's, but for those of a sentence that is held out in English."""
    for domain in domains:
        originals = languages.m_absa(data, domain, "en", "train")
        for language in TRANSLATED_INTO:
            pairs = zip(originals, languages.m_absa(data, domain, language, "train"), strict=True)
            yield from (
                one for original, one in pairs if one and original and pool.allows(original)
            )


def main() -> None:
    """Run the stages that have no result yet."""
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "16000")
    parser = training_arguments(__doc__, model=True)
    parser.add_argument("--until", choices=["teacher"], help="stop with this model")
    options = parser.parse_args()
    data, semeval, output = options.data, options.semeval, options.output
    check_sources(data, semeval)
    pool, work = Pool(data, semeval), output.with_name(f"{output.name}-work")

    sources = statement_sources(data) | statement_sources(data, left_out=True)
    del sources["courses"]
    statements = list(_with_opinions(pool.of(sources), options.model))
    answers = pool.passages(survey_answers())
    opinions = pool.of(opinion_sources(data, semeval))
    translated = pool.passages(_translations(data, pool, _TRANSLATED_DOMAINS))
    hotels = pool.passages(languages.opener(data, "es", "train"))
    reviews = pool.of(
        {x: languages.unlabelled_reviews(data, x) for x in ("de-energy", "fr-insurance", "pt-shop")}
    )
    reviews += pool.passages(languages.portuguese_hotels(data))

    encoder, original = load_encoder(MULTILINGUAL_ENCODER, ["xlm-roberta"])
    seen = [x.text for x in statements + translated + hotels + reviews]
    pieces = stored(work / "vocabulary.pt", partial(trimmed, original, seen))
    stages = Stages(work, tokenizer_of(pieces))
    use_vocabulary(encoder, pieces)
    encoder.set_attn_implementation("eager")

    names = list(phrases(statements, term_weight=0))
    meanings = stages.learn_meanings("meanings", statements + answers + names)
    clauses = sorted({x.clause for passage in statements for x in passage.statements or ()})
    sample = random.Random(0).sample(clauses, _BRIDGED_CLAUSES) + [x.text for x in names]
    bridge = stored(work / "bridge.pt", partial(meanings.bridge, sample))
    torch.manual_seed(0)
    teacher = with_frozen_start(encoder, stages.tokenizer)
    add_statement_head(teacher, functional.normalize(bridge[:-1], dim=0))
    first = _times(0.75, statements) + _times(0.25, opinions) + _times(0.15, answers)
    first += _times(0.12, translated) + _times(0.5, hotels)
    stages.train("teacher-first", teacher, _TEACHER_FIRST, first)
    large = TrainableJoint(
        teacher, stages.tokenizer, THRESHOLDS, MULTILINGUAL_ENCODER, {}, LANGUAGES
    )

    own = {
        code: pool.passages([*languages.native(data, code, "train"), *languages.written_in(code)])
        for code in OTHER_LANGUAGES
    }
    native = list(chain(*own.values()))
    stages.learn_meanings("meanings-native", native, bridge)
    second = native + _times(0.08, statements + opinions + answers) + _times(0.04, translated)
    stages.train("teacher-native", teacher, _TEACHER_NATIVE, second + _times(0.2, hotels))

    texts = native + hotels + _times(0.55, translated) + _times(_REVIEWS_ASKED, reviews)
    texts += pool.passages(languages.unlabelled_reviews(data, "es-feedback"))
    texts += _times(0.5, pool.passages(_translations(data, pool, ["phone"])))
    for code, times in _TIMES_RECOMBINED.items():
        texts += recombined(own[code], times)
    lessons = stages.lessons("lessons", teacher, texts + _times(0.2, statements))
    if options.until == "teacher":
        large.save(output.with_name(f"{output.name}-teacher"), {})
        return

    native, statements = with_merged_names(native), with_merged_names(statements)
    worded = with_merged_names(worded_passages(statements, 1))
    stages.names.clear()
    stages.learn_meanings("meanings-worded", native + statements + worded)

    encoder, _ = load_encoder(STUDENT, ["bert"])
    use_vocabulary(encoder, pieces)
    torch.manual_seed(0)
    whole = replace(large, network=JointNetwork(encoder, stages.tokenizer), origin=STUDENT)
    whole = new_student(whole, lessons, 1)
    labelled = (
        native + _times(0.2, statements) + _times(0.5, worded) + _times(0.1, opinions + answers)
    )
    stages.train("student", whole.network, _STUDENT, labelled, lessons, _STUDENT_LESSON_STEPS)
    student = new_student(whole, lessons, _WEIGHTS_KEPT)
    stages.train("pruned", student.network, _PRUNED, labelled, lessons, _PRUNED_LESSON_STEPS)
    student.save(output, {"recipe": "recipe.multilingual"}, typical_texts(data, LANGUAGES))
    tune_multilingual(output, data)


if __name__ == "__main__":
    main()
