"""Trade accuracy for speed: prune a trained `joint`, and teach it from its unpruned self.

The same command resumes a stopped run.
"""

import shutil
from pathlib import Path

from aspectly.issues.catalogue import CATALOGUE
from aspectly.training.joint_folder import TrainableJoint
from aspectly.training.trainer import Schedule
from recipe import unlabelled
from recipe.joint import export, new_student
from recipe.pool import Pool, public_sources, weighted, written_sentences
from recipe.sources import check_sources
from recipe.splits import training_arguments
from recipe.stages import Stages
from recipe.statements import indirect_statements, phrases, statement_sources, survey_answers
from recipe.thresholds import tune

_STUDENT = Schedule(epochs=3, encoder_rate=3e-4, head_rate=3e-4, batch_tokens=1000)
_LABELLED_WEIGHT, _TIMES_RECOMBINED, _HELPERS_SHARE = 0.3, 0.5, 0.5


def main() -> None:
    """Run the stages that have no result yet."""
    parser = training_arguments(__doc__, model=True)
    parser.add_argument("--prune", type=float, required=True, help="the share of weights to keep")
    parser.add_argument("--steps", type=int, default=7000, help="of the teacher's answers")
    parser.add_argument("--helper", type=Path, help="a `joint` that shares in the opinions")
    options = parser.parse_args()
    data, semeval, output = options.data, options.semeval, options.output
    check_sources(data, semeval)
    start, pool = TrainableJoint.from_folder(options.model), Pool(data, semeval)
    helper = options.helper and TrainableJoint.from_folder(options.helper).network
    stages = Stages(output.with_name(f"{output.name}-work"), start.tokenizer)

    stated = pool.of(statement_sources(data) | statement_sources(data, left_out=True))
    stated += phrases(stated, term_weight=0.3)
    stated += pool.passages([*survey_answers(), *indirect_statements(), *written_sentences()])
    stated += pool.of(unlabelled.unlabelled(data, unlabelled.SEEN | unlabelled.LEFT_OUT))
    lessons = stages.lessons("stated", start.network, stated)
    public = pool.of(public_sources(data, semeval))
    like_public = unlabelled.unlabelled(data, unlabelled.LIKE_THE_BENCHMARKS)
    like_public["recombined"] = unlabelled.recombined(public, _TIMES_RECOMBINED)
    texts = public + pool.of(like_public)
    lessons += stages.lessons("public", start.network, texts, helper, _HELPERS_SHARE)

    student = new_student(start, lessons, options.prune)
    labelled = list(weighted(public, _LABELLED_WEIGHT))
    stages.train("student", student.network, _STUDENT, labelled, lessons, options.steps)
    # Its vectors were taught to be the teacher's, so the teacher's names of issues fit them.
    shutil.copy(options.model / CATALOGUE, export(student, output, data, "recipe.smaller"))
    tune(output, data, semeval)


if __name__ == "__main__":
    main()
