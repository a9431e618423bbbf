import copy

import pytest
import torch
from tokenizers import ByteLevelBPETokenizer, processors
from transformers import PreTrainedTokenizerFast, RobertaConfig, RobertaModel

from aspectly.evaluation.examples import Coverage
from aspectly.training.joint_batches import Batch, Encoded
from aspectly.training.joint_folder import TrainableJoint
from recipe import student
from recipe.pruning import prunable_weights
from recipe.teacher import Retokenising, spelled

CPU = torch.device("cpu")
TEXTS = ["I didn't like the (unbelievably) so-so tea. It was $5!", "Good tea."]


@pytest.fixture
def tiny(tiny_encoder):
    torch.manual_seed(0)
    joint = TrainableJoint.from_encoder(str(tiny_encoder))
    joint.network.eval()
    return joint, [Encoded(joint.tokenizer.encode(x).ids, [], Coverage.NOTHING) for x in TEXTS]


def test_word_pieces_are_spelled_as_people_write(tiny):
    encoding = tiny[0].tokenizer.encode(TEXTS[0], add_special_tokens=False)
    assert spelled(encoding.tokens) == (TEXTS[0], encoding.offsets)


def test_each_word_piece_gets_the_mean_state_of_its_characters(tiny, tmp_path):
    joint, encoded = tiny
    letters = ByteLevelBPETokenizer()
    letters.train_from_iterator([], special_tokens=["<s>", "<pad>", "</s>"], show_progress=False)
    letters.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    PreTrainedTokenizerFast(tokenizer_object=letters._tokenizer).save_pretrained(tmp_path)
    shape = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "vocab_size": 300}
    RobertaModel(RobertaConfig(**shape)).save_pretrained(tmp_path)
    encoder, batch = Retokenising(str(tmp_path), joint.tokenizer).eval(), Batch.of(encoded, CPU)
    (own,) = encoder.inner(torch.tensor([letters.encode("Good tea.").ids])).last_hidden_state
    expected = torch.stack([own[0], own[1:5].mean(0), own[6:9].mean(0), own[9], own[10]])
    torch.testing.assert_close(encoder(batch.ids, batch.mask).last_hidden_state[1, :5], expected)


def test_a_pruned_student_moves_to_its_teachers_answers(tiny, tmp_path, monkeypatch):
    joint, encoded = tiny
    network, large = joint.network, copy.deepcopy(joint.network)
    (own,) = student.lessons_from(large, network, [encoded])
    assert student.distance(network, own, CPU).item() == pytest.approx(0, abs=0.01)

    torch.nn.init.constant_(large.span_scorer.output.bias, -3)
    (lesson,) = student.lessons_from(large, network, [encoded])
    before, weights = student.distance(network, lesson, CPU), prunable_weights(network.encoder)
    monkeypatch.setattr(student, "_STAGES", [(0.8, 5), (0.6, 60)])
    student.teach(joint, [lesson] * 30, tmp_path)
    assert prunable_weights(network.encoder) <= 0.6 * weights
    assert student.distance(network, lesson, CPU) < before / 4
