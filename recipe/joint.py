"""Train the shipped `joint`: a large teacher, then its student, then both on left-out domains.

The same command resumes a stopped run.
"""

import copy
import os
import random
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch
from torch import nn

from aspectly.evaluation.examples import Example
from aspectly.models.folder import CONFIG
from aspectly.training.joint_folder import TrainableJoint
from aspectly.training.trainer import Schedule
from recipe import unlabelled
from recipe.catalogue import write_catalogue
from recipe.lessons import DistillationBatch, sampled_loss
from recipe.pool import Pool, opinion_sources, public_sources, weighted, written_sentences
from recipe.pruning import prunable_weights, prune
from recipe.ranges import typical_texts
from recipe.sources import check_sources
from recipe.splits import training_arguments
from recipe.stages import Stages
from recipe.statements import indirect_statements, phrases, statement_sources, survey_answers
from recipe.teacher import add_statement_head, new_teacher
from recipe.thresholds import tune

_TEACHER_OPINIONS = Schedule(epochs=2, encoder_rate=1e-4, head_rate=1e-3, batch_tokens=900)
_TEACHER_STATEMENTS = Schedule(epochs=2, encoder_rate=8e-5, head_rate=5e-4, batch_tokens=900)
_TEACHER_LAST = Schedule(epochs=2, encoder_rate=5e-5, head_rate=2e-4, batch_tokens=900)
_STUDENT = Schedule(epochs=3, encoder_rate=2e-4, head_rate=6e-4, batch_tokens=1000)
_STUDENT_LAST = Schedule(epochs=3, encoder_rate=1.2e-4, head_rate=3e-4, batch_tokens=1000)
_STUDENT_FINAL = Schedule(epochs=2, encoder_rate=9e-5, head_rate=2e-4, batch_tokens=1000)
_STUDENT_LESSON_STEPS, _LAST_LESSON_STEPS, _FINAL_LESSON_STEPS = 3800, 3400, 1500
# On text like the benchmarks', the starting model is better than the teacher, and helps to teach.
_STARTING_MODELS_SHARE = 0.6
_TIMES_RECOMBINED = 0.5
_PRUNING_BATCHES = 30


def _times(weight: float, passages: list[Example]) -> list[Example]:
    return list(weighted(passages, weight))


def new_student(
    start: TrainableJoint, lessons: Sequence[DistillationBatch], share: float
) -> TrainableJoint:
    """A copy with a head for statements, no dropout, and a `share` of the encoder's weights."""
    torch.manual_seed(0)
    network = copy.deepcopy(start.network)
    if not network.statement_reader:
        network.with_statements()
    network.encoder.get_input_embeddings().requires_grad_(False)
    # In bf16 on a CPU, the fused kernel's backward pass is four times as slow.
    network.encoder.set_attn_implementation("eager")
    for module in network.modules():
        if isinstance(module, nn.Dropout):
            module.p = 0
    if share < 1:
        sample = random.Random(0).choices(lessons, k=_PRUNING_BATCHES)
        weights = share * prunable_weights(network.encoder)
        prune(network.encoder, weights, sample, partial(sampled_loss, network.eval()))
    return replace(start, network=network)


def export(student: TrainableJoint, folder: Path, data: Path, recipe: str = "recipe.joint") -> Path:
    """Write the folder, unless a stopped run did."""
    if not (folder / CONFIG).exists():
        student.save(folder, {"recipe": recipe}, typical_texts(data, student.languages))
    return folder


def main() -> None:
    """Run the stages that have no result yet."""
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "16000")
    parser = training_arguments(__doc__, model=True)
    parser.add_argument("--until", choices=["teacher", "left-out"], help="stop with this model")
    parser.add_argument("--prune", type=float, default=1, help="the share of weights to keep")
    options = parser.parse_args()
    data, semeval, output = options.data, options.semeval, options.output
    check_sources(data, semeval)
    start, pool = TrainableJoint.from_folder(options.model), Pool(data, semeval)
    stages = Stages(output.with_name(f"{output.name}-work"), start.tokenizer)

    torch.manual_seed(0)
    teacher, opinions = new_teacher(start.tokenizer), pool.of(opinion_sources(data, semeval))
    stages.train("teacher-opinions", teacher, _TEACHER_OPINIONS, opinions)
    public, seen = pool.of(public_sources(data, semeval)), pool.of(statement_sources(data))
    seen += phrases(seen, term_weight=0.3)
    axes = stages.learn_meanings("meanings", seen).axes
    torch.manual_seed(0)
    add_statement_head(teacher, axes)
    stages.train("teacher-statements", teacher, _TEACHER_STATEMENTS, seen + _times(0.35, public))
    if options.until == "teacher":
        return

    texts = _times(0.6, seen) + pool.of(unlabelled.unlabelled(data, unlabelled.SEEN))
    lessons = stages.lessons("seen", teacher, texts)
    like_public = unlabelled.unlabelled(data, unlabelled.LIKE_THE_BENCHMARKS)
    like_public["recombined"] = unlabelled.recombined(public, _TIMES_RECOMBINED)
    texts = public + pool.of(like_public)
    of_public = stages.lessons("public", teacher, texts, start.network, _STARTING_MODELS_SHARE)
    lessons += of_public
    student = new_student(start, lessons, options.prune)
    labelled = seen + _times(0.15, public)
    stages.train("student", student.network, _STUDENT, labelled, lessons, _STUDENT_LESSON_STEPS)
    left_out = export(student, output.with_name(f"{output.name}-left-out"), data)
    if options.until == "left-out":
        write_catalogue(left_out, data, pool, left_out=True)
        tune(left_out, data, semeval)
        return

    rest = pool.of(statement_sources(data, left_out=True))
    rest += phrases(rest, term_weight=0)
    stages.learn_meanings("meanings-last", rest)
    stages.train("teacher-last", teacher, _TEACHER_LAST, rest + _times(0.05, seen))
    texts = rest + pool.of(unlabelled.unlabelled(data, unlabelled.LEFT_OUT))
    new = stages.lessons("left-out", teacher, texts)
    texts = pool.of(unlabelled.unlabelled(data, unlabelled.LEFT_OUT_GOODS))
    new += stages.lessons("left-out-goods", teacher, texts, start.network, 1 / 2)
    answers = pool.passages(survey_answers())
    stages.learn_meanings("meanings-answers", answers)
    labelled = rest + answers + _times(0.4, seen) + _times(0.2, public)
    lessons += 2 * new
    stages.train(
        "student-last", student.network, _STUDENT_LAST, labelled, lessons, _LAST_LESSON_STEPS
    )

    # The benchmarks' styles fade while the new domains are learnt, so they are shown again.
    indirect = pool.passages(indirect_statements())
    stages.learn_meanings("meanings-indirect", indirect)
    labelled = indirect + _times(0.6, answers) + _times(0.3, rest) + _times(0.12, seen)
    labelled += _times(0.3, public) + _times(0.5, pool.passages(written_sentences()))
    lessons += 3 * of_public
    stages.train(
        "student-final", student.network, _STUDENT_FINAL, labelled, lessons, _FINAL_LESSON_STEPS
    )

    write_catalogue(export(student, output, data), data, pool)
    tune(output, data, semeval)


if __name__ == "__main__":
    main()
