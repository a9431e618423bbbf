import json
from dataclasses import replace
from itertools import count

import numpy as np
import pytest
import torch

from aspectly import Analyzer
from aspectly.errors import InputError
from aspectly.evaluation.examples import Coverage, Example, Label
from aspectly.models.decoding import Outputs
from aspectly.models.windows import cut_windows
from aspectly.training import joint, trainer
from aspectly.training.cutting import cut_into_passages, read_passages
from aspectly.training.dropout import ByteDropout
from aspectly.training.joint_batches import Batch, Encoded
from aspectly.training.joint_folder import Predictor, TrainableJoint
from aspectly.training.joint_loss import joint_loss

LESSONS = {
    "The hull is sound but the mast is rotten.": [("hull", "sound", 1), ("mast", "rotten", -2)],
    "Far too leaky.": [(None, "leaky", -1)],
    "We sailed on Monday.": [],
}


def labelled(lessons):
    keys = ("aspect", "expression", "strength")
    return "\n".join(
        json.dumps({"text": text, "opinions": [dict(zip(keys, x, strict=True)) for x in opinions]})
        for text, opinions in lessons.items()
    )


def found(analyzer, text):
    return [(one.term, one.expression.text, one.strength) for one in analyzer.analyze(text)]


def test_a_new_network_learns_its_data_and_a_stopped_run_ends_alike(
    write, tiny_encoder, tmp_path, monkeypatch
):
    passages = read_passages([write("a.jsonl", labelled(LESSONS))])
    schedule = trainer.Schedule(epochs=150, encoder_rate=1e-3, head_rate=3e-3, batch_tokens=100)

    def train(name, schedule=schedule):
        joint.train_joint(passages, tmp_path / name, schedule, encoder=str(tiny_encoder))

    train("whole")
    analyzer = Analyzer(model=tmp_path / "whole")
    assert {text: found(analyzer, text) for text in LESSONS} == LESSONS

    steps = count()

    def loss_with_a_stop(scores, batch):
        if next(steps) == 5:
            raise KeyboardInterrupt
        return joint_loss(scores, batch)

    monkeypatch.setattr(joint, "joint_loss", loss_with_a_stop)
    with monkeypatch.context() as patch:
        patch.setattr(trainer, "_CHECKPOINT_SECONDS", 0)
        with pytest.raises(KeyboardInterrupt):
            train("stopped")
    with pytest.raises(InputError, match="other data or settings"):
        train("stopped", replace(schedule, seed=1))
    train("stopped")
    assert next(steps) == 151
    whole, stopped = (
        {path.name: path.read_bytes() for path in (tmp_path / name).iterdir()}
        for name in ("whole", "stopped")
    )
    assert whole == stopped
    assert set(whole) == {"config.json", "model.onnx", "tokenizer.json"}


def test_fine_tuning_teaches_new_words_and_keeps_the_old(cli, write, analyzer, tmp_path):
    lessons = {
        f"The {part} was {word}.": [(part, word, strength)]
        for part in ("bassline", "chorus", "intro", "solo", "mix", "remix")
        for word, strength in (("filthy", 2), ("dull", -1))
    }
    assert analyzer.analyze("The encore was filthy.")[0].polarity == "negative"
    options = ("-o", tmp_path / "m", "--epochs", 80)
    cli("train", "joint", write("a.jsonl", labelled(lessons)), *options)
    tuned = Analyzer(model=tmp_path / "m")
    assert tuned.analyze("The encore was filthy.")[0].polarity == "positive"
    assert found(tuned, "The waiter was rude.") == [("waiter", "rude", -1)]


def test_the_dequantised_network_agrees_with_onnx_and_ignores_padding(analyzer):
    network = TrainableJoint.from_folder(None).network.eval()
    (window,) = cut_windows("Great coffee, slow service.", analyzer.engines.joint.tokenizer)
    asked, short = torch.tensor([[[2, 2], [5, 5]]]), Encoded(window.ids, [], Coverage.NOTHING)
    batch = Batch.of([short, replace(short, ids=window.ids * 3)], torch.device("cpu"))
    with torch.no_grad():
        alone = Outputs(*(x[0] for x in Predictor(network)(torch.tensor([window.ids]), asked)))
        padded = network(batch.ids, batch.mask, batch.columns, asked.expand(2, -1, -1), None)
    shipped = analyzer.engines.joint.run(window, [(2, 2), (5, 5)])
    np.testing.assert_allclose(shipped.aspect_sentiment[1:3], alone.aspect_sentiment[1:3], atol=0.1)
    np.testing.assert_allclose(
        padded.aspect_logits[0, :3].sigmoid(), alone.aspect_kinds[:3], atol=1e-4
    )


@pytest.mark.parametrize(
    ("coverage", "taught"),
    [
        (Coverage.NOTHING, [False, False, False]),
        (Coverage.MENTIONS, [True, True, False]),
        (Coverage.EXPRESSIONS, [True, False, True]),
    ],
)
def test_a_loss_counts_only_where_the_set_has_its_labels(tiny_encoder, coverage, taught):
    network = TrainableJoint.from_encoder(str(tiny_encoder)).network
    sentence = Encoded([101, 2204, 5572, 102], [[2, 2, 0, 0, 2, 0]], coverage)
    batch = Batch.of([sentence], torch.device("cpu"))
    joint_loss(network(*batch.inputs), batch).backward()
    assert (network.span_scorer.output.bias.grad[:3] != 0).tolist() == taught


def test_cutting_moves_labels_into_their_passages():
    labels = (Label((4, 7), (0, 3), "negative"), Label((4, 7), (12, 16), "negative"))
    example = Example("Bad tea. So cold.", labels, Coverage.EXPRESSIONS)
    assert list(cut_into_passages(example)) == [example]
    first, second = cut_into_passages(example, 0)
    assert (first.text, first.labels) == ("Bad tea.", labels[:1])
    assert (second.text, second.labels) == ("So cold.", (Label(None, (3, 7), "negative"),))


def test_a_label_that_is_not_in_its_text_stops_training(cli, write, tmp_path):
    path = write("a.jsonl", labelled({"Good tea": [("coffee", "Good", 1)]}))
    assert "line 1" in cli("train", "joint", path, "-o", tmp_path / "m", status=2).stderr


def test_byte_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = ByteDropout(0.1)(torch.ones(100_001))
    assert (dropped == 0).float().mean().item() == pytest.approx(0.1, abs=0.005)
    assert dropped.mean().item() == pytest.approx(1, abs=0.005)


@pytest.mark.parametrize(
    ("features", "bf16"), [({"avx2": True}, False), ({"amx_bf16": True}, True)]
)
def test_precision_follows_the_cpu(monkeypatch, features, bf16):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: features)
    assert trainer.Hardware.best().bf16 is bf16


def test_a_step_in_bf16_gives_nearly_the_loss_of_fp32(tiny_encoder):
    network = TrainableJoint.from_encoder(str(tiny_encoder)).network.eval()
    sentence = Encoded([101, 2204, 5572, 102], [[2, 2, 1, 1, 2, 0]], ~Coverage.NOTHING)
    batch, losses = Batch.of([sentence], torch.device("cpu")), []
    for enabled in (False, True):
        with torch.autocast("cpu", torch.bfloat16, enabled=enabled):
            scores = network(*batch.inputs)
            losses.append(joint_loss(scores, batch))
        losses[-1].backward()
    assert losses[1].item() == pytest.approx(losses[0].item(), rel=0.02)


def test_fine_tuning_in_french_starts_from_the_model_that_reads_it(write, tmp_path):
    text = "La coque est étanche mais le mât est vermoulu."
    lessons = {text: [("coque", "étanche", -1), ("mât", "vermoulu", 1)]}
    passages = read_passages([write("a.jsonl", labelled(lessons))])
    joint.train_joint(passages, tmp_path / "tuned", replace(joint.FINE_TUNING, epochs=20))
    analyzer = Analyzer(model=tmp_path / "tuned")
    assert found(analyzer, text) == lessons[text]
    assert analyzer.analyze("Das Essen war sehr lecker.")[0].term == "Essen"
