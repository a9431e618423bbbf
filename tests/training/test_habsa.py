import json
import math
from dataclasses import replace

import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModel

from aspectly import Analyzer
from aspectly.errors import InputError
from aspectly.evaluation.examples import Label
from aspectly.models.habsa import HabsaModel
from aspectly.training import aspect_data, trainer
from aspectly.training.aspect_data import Item
from aspectly.training.dropout import use_byte_dropout
from aspectly.training.habsa import Recipe, TrainableClassifier
from aspectly.training.habsa_batches import Lesson, focal_loss, inverse_frequencies, lessons, run
from aspectly.training.habsa_network import Architecture, AspectGate, Logits

CPU = torch.device("cpu")
PARTS = "hull mast sail deck keel boom rope flag bell oar".split()
FAST = ("--epochs", 30, "--learning-rate", 0.002)


def labelled():
    def line(good, bad):
        opinions = [{"aspect": good, "strength": 2}, {"aspect": bad, "strength": -1}]
        return json.dumps({"text": f"Superb {good}, but the {bad} is poor.", "opinions": opinions})

    return "\n".join(line(good, bad) for good in PARTS for bad in PARTS if good != bad)


def test_train_habsa_writes_a_classifier_and_its_records(cli, write, tiny_encoder, tmp_path):
    folder = tmp_path / "out"
    cli(
        "train",
        "habsa",
        write("a.jsonl", labelled()),
        "-o",
        folder,
        "--encoder",
        tiny_encoder,
        *FAST,
    )
    opinions = Analyzer(classifier=folder).classify(
        "Superb oar, but the bell is poor.", ["bell", "oar"]
    )
    assert [one.strength for one in opinions] == [-1, 2]
    metrics = json.loads((folder / "metrics.json").read_text())
    assert metrics["validation"]["accuracy"] == 100
    assert metrics["confusion"][1][1] == metrics["confusion"][4][4] == 9
    assert metrics["epochs"][-1]["training_loss"] < metrics["epochs"][0]["training_loss"]
    assert (folder / "training.png").read_bytes().startswith(b"\x89PNG")


def test_a_classifier_reads_the_languages_that_it_was_taught(cli, write, tmp_path):
    def line(part, word, strength):
        opinions = [{"aspect": part, "strength": strength}]
        return json.dumps({"text": f"Je trouve que la {part} est {word}.", "opinions": opinions})

    parts = "chambre piscine cuisine terrasse vue plage literie douche table musique".split()
    lines = [line(part, *said) for part in parts for said in (("superbe", 2), ("nulle", -1))]
    path, folder = write("a.jsonl", "\n".join(lines)), tmp_path / "out"
    cli("train", "habsa", path, "-o", folder, "--layers", 1, *FAST)
    analyzer = Analyzer(classifier=folder)
    assert analyzer.languages == {"en", "fr"}
    for word, strength in (("superbe", 2), ("nulle", -1)):
        (found,) = analyzer.classify(f"Je trouve que la salle est {word}.", ["salle"])
        assert found.strength == strength


def test_phrase_bert_judges_an_aspect_by_its_phrases(cli, write, tiny_encoder, tmp_path):
    rows = [
        f"{stars},The {part} {verb} {word}."
        for part in [
            "room",
            "bed",
            "view",
            "pool",
            "bar",
            "food",
            "lobby",
            "garden",
            "hotel",
            "menu",
        ]
        for verb in ("is", "was", "looks", "seems", "felt")
        for word, stars in (("superb", "5.0 out of 5 stars"), ("poor", 2))
    ]
    table, folder = write("a.csv", "\n".join(["stars,text", *rows])), tmp_path / "out"
    options = ("--rating", "stars", "--encoder", tiny_encoder, *FAST)
    cli("train", "phrase-bert", table, "-o", folder, *options)
    analyzer = Analyzer("phrases", classifier=folder)
    text = "The pool was superb but the bar was poor."
    assert [(x.term, x.strength) for x in analyzer.analyze(text)] == [("pool", 2), ("bar", -1)]
    assert not analyzer.classify(text, ["delivery"])[0].mentioned
    with pytest.raises(InputError, match="no aspect attention"):
        analyzer.explain(text)


UNEVEN = [
    Item("Good tea.", Label.graded(1, (5, 8))),
    Item("The tea room was far too small for us all.", Label.graded(-1, (4, 12))),
    Item("We liked the view.", Label.graded(1, (13, 17))),
]


@pytest.fixture(params=["bert", "roberta", "distilbert"])
def classifier(request, tiny_encoder, tmp_path):
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = AutoConfig.for_model(request.param, vocab_size=30522, initializer_range=0.1, **sizes)
    AutoModel.from_config(config).save_pretrained(tmp_path / "encoder")
    for name in ("tokenizer.json", "tokenizer_config.json"):
        (tmp_path / "encoder" / name).write_bytes((tiny_encoder / name).read_bytes())
    classifier = TrainableClassifier(Recipe(str(tmp_path / "encoder")))
    network = classifier.network.eval()
    with torch.no_grad():
        # Untrained outputs are too flat to show a difference.
        network.output.weight.mul_(20)
        network.attention.reduce.weight.mul_(20)
    return classifier


def test_training_on_a_cpu_gives_a_padded_row_what_the_plain_network_gives_it_alone(classifier):
    batch = list(lessons(UNEVEN, classifier.recipe.input_config, classifier.tokenizer))
    alone = [run(classifier.network, [lesson], CPU).classes for lesson in batch]
    use_byte_dropout(classifier.network)
    together = run(classifier.network.eval(), batch, CPU).classes
    torch.testing.assert_close(together, torch.cat(alone), atol=1e-4, rtol=0)


def test_onnx_agrees_with_a_padded_pytorch_batch(classifier, tmp_path):
    use_byte_dropout(classifier.network)
    network, items = classifier.network.eval(), UNEVEN
    history = [dict.fromkeys(("training_loss", "validation_loss", "validation_accuracy"), 1.0)]
    classifier.save(tmp_path / "out", history, classifier.score(items))
    batch = list(lessons(items, classifier.recipe.input_config, classifier.tokenizer))
    with torch.no_grad():
        logits = run(network, batch, CPU)
    model = HabsaModel(tmp_path / "out")
    for lesson, classes, attention in zip(batch, logits.classes, logits.attention, strict=True):
        answer, length = model.run(lesson.question), len(lesson.question.ids)
        np.testing.assert_allclose(answer.classes, classes.softmax(-1), atol=0.03)
        np.testing.assert_allclose(answer.attention, attention[:length], atol=0.03)
        assert answer.classes.std() > 0.05


@pytest.mark.parametrize(
    ("switches", "sees_aspect", "sees_place"),
    [
        ((False, False, False, False), False, False),
        ((True, False, False, False), False, False),
        ((True, True, False, False), True, False),
        ((True, False, True, False), True, False),
        ((True, True, True, True), True, True),
    ],
)
def test_each_ablation_step_sees_what_it_should(tiny_encoder, switches, sees_aspect, sees_place):
    classifier = TrainableClassifier(
        Recipe(str(tiny_encoder), architecture=Architecture(*switches))
    )
    items = [Item("tea, cake, tea", Label.graded(1, span)) for span in ((0, 3), (5, 9), (11, 14))]
    batch = list(lessons(items, classifier.recipe.input_config, classifier.tokenizer))
    tea, cake, tea_again = (run(classifier.network.eval(), [one], CPU).classes for one in batch)
    assert (not tea.equal(cake), not tea.equal(tea_again)) == (sees_aspect, sees_place)


def test_the_encoders_layers_read_equations_5_to_10(tiny_encoder):
    recipe = Recipe(str(tiny_encoder), architecture=Architecture(marks=False))
    classifier = TrainableClassifier(recipe)
    network, read = classifier.network.eval().requires_grad_(False), []
    network.gate.token.bias.normal_()  # An open gate would hide a mistake.
    network.encoder.encoder.register_forward_pre_hook(lambda _, inputs: read.append(inputs[0]))
    items = [Item("The tea room was small.", Label.graded(1, x)) for x in ((4, 7), (4, 12))]
    batch = list(lessons(items, recipe.input_config, classifier.tokenizer))
    run(network, batch, CPU)
    w, w_g, u_g = network.aspect_pooling.weight[0], network.gate.token, network.gate.aspect
    for lesson, actual in zip(batch, read[0], strict=True):
        z, e_a = (
            network.encoder.embeddings(torch.tensor([ids]))[0]
            for ids in (lesson.question.ids, lesson.question.aspect)
        )
        alpha = (e_a @ w).exp() / (e_a @ w).exp().sum()
        a = sum(share * e for share, e in zip(alpha, e_a, strict=True))
        for z_i, h_i in zip(z, actual, strict=True):
            g_i = torch.sigmoid(w_g.weight @ z_i + u_g.weight @ a + w_g.bias)
            assert torch.allclose(h_i, g_i * z_i + (1 - g_i) * a, atol=1e-5)


def test_the_gate_starts_almost_open():
    torch.manual_seed(0)
    tokens, aspect = torch.randn(1, 9, 32), torch.randn(1, 1, 32)
    assert 0 < (AspectGate(32)(tokens, aspect) - tokens).abs().mean() < 0.05


def test_focal_loss_is_equation_22():
    logits = Logits(torch.tensor([[0.1, 0.2, 0.1, 0.4, 0.2]]).log(), None, None, None)
    graded, polar = (
        Lesson(None, x, (0, 0), 1) for x in (Label.graded(1), Label(None, None, "positive"))
    )
    assert focal_loss(logits, [graded], {(1,): 3}, 2, False) == pytest.approx(
        -3 * 0.6**2 * math.log(0.4)
    )
    assert focal_loss(logits, [polar], {}, 2, False) == pytest.approx(-(0.4**2) * math.log(0.6))
    assert inverse_frequencies([graded] * 3 + [polar]) == {(1,): pytest.approx(2 / 3), (1, 2): 2}


def test_training_stops_early_and_keeps_the_best_epoch():
    network, losses, weights = torch.nn.Linear(1, 1), iter([3, 1, 2, 2, 0]), []

    def validate():
        weights.append(network.bias.item())
        return {"validation_loss": next(losses)}

    schedule = trainer.Schedule(5, 0.1, 0.1, 1)
    history = trainer.fit(
        network, [[0] * 25] * 5, lambda *_: network.bias.sum(), schedule, None, validate
    )
    assert len(history) == len(set(weights)) == 4
    assert network.bias.item() == weights[1]


def test_a_label_without_a_strength_is_mild_when_none_has_one():
    items = [Item("a", Label(None, None, polarity)) for polarity in ("negative", "positive")]
    assert [item.label.strengths for item in aspect_data.checked(items)] == [(-1,), (1,)]
    mixed = [items[0], replace(items[1], label=Label.graded(2))]
    assert [item.label.strengths for item in aspect_data.checked(mixed)] == [(-1, -2), (2,)]


GOOD = '{"text": "Good tea", "opinions": [{"aspect": "tea", "strength": 1}]}\n'


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.jsonl", GOOD + GOOD.replace("1", "7"), [], "line 2: strength 7"),
        ("a.jsonl", GOOD + GOOD.replace('"tea"', '[4, 7], "term": "tea"'), [], "line 2: a label"),
        ("a.jsonl", GOOD * 20, [], "every label is positive"),
        ("a.jsonl", GOOD + GOOD.replace("1", "-1"), [], "10 texts or more"),
        ("a.csv", "stars,text\n5,Good tea\n9,Bad tea\n", ["--rating", "stars"], "row 3: '9'"),
    ],
)
def test_bad_labels_stop_training(cli, write, tmp_path, name, content, options, message):
    result = cli("train", "habsa", write(name, content), "-o", tmp_path / "m", *options, status=2)
    assert message in result.stderr
    assert not (tmp_path / "m").exists()
