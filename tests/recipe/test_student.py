import copy

import pytest
import torch

from aspectly.evaluation.examples import Coverage
from aspectly.training.joint_batches import Encoded
from aspectly.training.joint_folder import TrainableJoint
from aspectly.training.trainer import Schedule
from recipe import meanings
from recipe.joint import new_student
from recipe.labelled import example
from recipe.labelling.answers import read_answer, read_written
from recipe.lessons import answered, distance
from recipe.pruning import prunable_weights
from recipe.stages import Stages

CPU = torch.device("cpu")
WRITTEN = ["So {C it came a week late = Late}.", "[dislikes] {R Lower prices = Cheaper}", "~ None"]


@pytest.fixture
def tiny(tiny_encoder):
    torch.manual_seed(0)
    return TrainableJoint.from_encoder(str(tiny_encoder))


@pytest.fixture
def stages(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(meanings, "sentence_vectors", lambda texts: torch.randn(len(texts), 768))
    return Stages(tmp_path, tiny.tokenizer)


def test_an_answer_becomes_offsets():
    text = "Good tea, but they took the payment twice. Good cake."
    answer = "C took .. twice = Charged twice ;; P good#2 = Tasty ;; O cake | Good | 1"
    assert read_answer(text, answer, has_opinions=True) == {
        "statements": [["problem", 19, 41, "Charged twice"], ["praise", 43, 47, "Tasty"]],
        "opinions": [[(48, 52), (43, 47), 1]],
    }
    with pytest.raises(ValueError, match="'coffee' is not in the passage"):
        read_answer(text, "P coffee = Tasty", has_opinions=False)


def test_labels_teach_statements_and_a_finished_stage_is_not_run_again(tiny, stages):
    passages = [example(one, one["text"]) for one in map(read_written, WRITTEN)]
    network, schedule = tiny.network.with_statements(), Schedule(120, 1e-3, 3e-3, 100)
    untrained = copy.deepcopy(network)
    stages.learn_meanings("meanings", passages)
    stages.train("teacher", network, schedule, passages)
    stages.train("teacher", untrained, schedule, [])
    encoded = [Encoded(tiny.tokenizer.encode(passages[0].text).ids, [], Coverage.NOTHING)]
    (lesson,) = answered(untrained, [encoded], untrained, 0)
    assert lesson.statements.clauses.tolist() == [[0, 2, 6]]
    wanted = stages.meanings.target(passages[0].statements[0])
    assert lesson.statements.vectors[0].float() @ wanted > 0.9


@pytest.mark.parametrize("ranks_names", [True, False])
def test_a_pruned_student_moves_to_its_teachers_answers(tiny, stages, ranks_names):
    passages = [example(one, one["text"]) for one in map(read_written, WRITTEN)]
    if ranks_names:
        stages.learn_meanings("meanings", passages)
    teacher, names = copy.deepcopy(tiny.network).with_statements(), torch.eye(128)
    torch.nn.init.constant_(teacher.span_scorer.output.bias, -3)
    torch.nn.init.constant_(teacher.statement_reader.output.bias[:1], 4)
    lessons = stages.lessons("lessons", teacher, passages, tiny.network, 0.1)
    student = new_student(tiny, lessons, 0.6).network
    before = distance(student, names, lessons[0], CPU)
    stages.train("student", student, Schedule(1, 1e-3, 3e-3, 100), [], lessons, 60)
    assert prunable_weights(student.encoder) <= 0.6 * prunable_weights(tiny.network.encoder)
    assert distance(student, names, lessons[0], CPU) < before / 4
