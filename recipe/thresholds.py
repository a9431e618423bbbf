"""Choose `joint`'s thresholds, and calibrate its confidence, on the dev splits."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean

from sklearn.linear_model import LogisticRegression

from aspectly.evaluation.detokenise import detokenise
from aspectly.evaluation.examples import Coverage, Example
from aspectly.evaluation.scores import ExtractionScores
from aspectly.models.calibration import kind_of, log_odds
from aspectly.models.decoding import Outputs
from aspectly.models.folder import write_config
from aspectly.models.joint import JointModel
from aspectly.models.windows import Window
from aspectly.opinion import Opinion
from aspectly.parallel import map_each, usable_cores
from recipe.calibration import verdicts
from recipe.common import arguments, print_markdown
from recipe.labelled import DOMAINS, labelled
from recipe.languages import OTHER_LANGUAGES, TRANSLATED_INTO, m_absa, native, opener
from recipe.splits import SEMEVAL_TRAIN, fingerprint, is_own_dev, read_all, written
from recipe.statement_scores import StatementScores
from recipe.statements import LEFT_OUT, SEEN, written_statements

_GRID = [step / 20 for step in range(2, 15)]
_AS_GOOD = 0.15


def dev_sets(data: Path, semeval: Path) -> dict[str, list[Example]]:
    """The dev splits. SemEval has none, so its held-out training sentences stand in."""
    sets = {
        "14res": read_all([data / "aste-v2/14res/dev_triplets.txt"]),
        "14lap": read_all([data / "aste-v2/14lap/dev_triplets.txt"]),
        "DMASTE": read_all(data.glob("dmaste/[eh]*/dev.txt")),
        "MAMS": read_all([data / "mams/ATSA/val.xml"]),
        "Written": list(filter(is_own_dev, written())),
        "Reviews": [one for name in DOMAINS for one in labelled(data, name) if is_own_dev(one)],
    }
    for name, domains in (("Statements", SEEN), ("Statements, left-out domains", LEFT_OUT)):
        passages = (one for domain in domains for one in labelled(data, f"statements/{domain}"))
        sets[name] = [detokenise(one) for one in passages if is_own_dev(one)]
    answers = (one for name in ("surveys", "answers") for one in written_statements(name))
    sets["Statements, written answers"] = list(filter(is_own_dev, answers))
    trained = {fingerprint(e.text) for e in read_all(data.glob("aste-v2/*/train*"))}
    aste_dev = {fingerprint(example.text) for example in sets["14res"] + sets["14lap"]}
    for name, path in SEMEVAL_TRAIN.items():
        unseen = [e for e in read_all([semeval / path]) if fingerprint(e.text) not in trained]
        opinionated = [example for example in unseen if fingerprint(example.text) in aste_dev]
        others = [e for e in unseen if is_own_dev(e) and fingerprint(e.text) not in aste_dev]
        # A fifth of ASTE's sentences are held out, and a twelfth of the rest: restore the mix.
        sets[f"SemEval {name}"] = opinionated + others * 2
    return sets


class DevSet:
    """Examples with the network's outputs, to decode under many thresholds."""

    def __init__(self, model: JointModel, examples: list[Example]) -> None:
        self.model, self.examples = model, examples

        def run(example: Example) -> list[tuple[Window, Outputs, int]]:
            polarity = example.column_polarity
            return [(x, model.run(x, (), polarity), polarity) for x in model.windows(example.text)]

        self.outputs = list(map_each(run, examples, usable_cores()))

    def results(self) -> Iterator[tuple[Example, list[Opinion]]]:
        """Each example's opinions, under the model's present settings."""
        for example, outputs in zip(self.examples, self.outputs, strict=True):
            yield example, [one for output in outputs for one in self.model.opinions(*output)]

    def f1(self) -> float:
        """Of concrete problems, or else of triplets, or else of aspects with their polarity."""
        first = self.examples[0]
        scores = ExtractionScores() if first.statements is None else StatementScores()
        for example, opinions in self.results():
            scores.add(example, opinions)
        if isinstance(scores, StatementScores):
            return scores.problem_f1
        return (scores.triplet if Coverage.EXPRESSIONS in first.coverage else scores.end_to_end).f1


def _tune(model: JointModel, name: str, sets: Iterable[DevSet]) -> None:
    def mean_f1(value: float) -> float:
        model.thresholds = replace(model.thresholds, **{name: value})
        return fmean(one.f1() for one in sets)

    means = [mean_f1(value) for value in _GRID]
    # Averaging neighbours keeps one lucky step from deciding.
    smoothed = {i: fmean(means[i - 1 : i + 2]) for i in range(1, len(_GRID) - 1)}
    # The curves are flat, and of two equal settings the one with fewer false alarms is better.
    best = max(i for i, f1 in smoothed.items() if f1 >= max(smoothed.values()) - _AS_GOOD)
    model.thresholds = replace(model.thresholds, **{name: _GRID[best]})


def _calibration(sets: Iterable[DevSet]) -> dict[str, list[float]]:
    """Platt scaling, for each kind of opinion."""
    judged = [one for dev in sets for result in dev.results() for one in verdicts(*result)]
    lines = {}
    for kind in ("pair", "unnamed", "mention"):
        own = [x for x in judged if kind_of(bool(x[0].aspect), bool(x[0].expression)) == kind]
        odds, rights = [[log_odds(one.confidence)] for one, _ in own], [right for _, right in own]
        fitted = LogisticRegression().fit(odds, rights)
        lines[kind] = [round(float(x), 3) for x in (fitted.coef_[0, 0], fitted.intercept_[0])]
    return lines


def tune(folder: Path, data: Path, semeval: Path) -> None:
    """Write the thresholds and the calibration into a model's folder, and print its dev scores."""
    model = JointModel(folder, usable_cores())
    model.calibration = {}
    sets = {name: DevSet(model, examples) for name, examples in dev_sets(data, semeval).items()}
    of_statements = [one for name, one in sets.items() if name.startswith("Statements")]
    of_opinions = [one for one in sets.values() if one not in of_statements]
    _tune(model, "statement", of_statements)
    _tune(model, "pair", of_opinions)
    _tune(model, "unnamed", [sets["DMASTE"], sets["Written"], sets["Reviews"]])
    _tune(model, "mention", [sets["SemEval rest"], sets["SemEval laptop"], sets["MAMS"]])
    _write(model, sets, of_opinions)


def tune_multilingual(folder: Path, data: Path) -> None:
    """The same, on the other languages' dev splits."""
    model = JointModel(folder, usable_cores())
    model.calibration = {}
    own = [one for code in OTHER_LANGUAGES for one in native(data, code, "dev")]
    sets = {
        "Statements": DevSet(model, own),
        "Opinions": DevSet(model, [replace(one, statements=None) for one in own]),
        "OpeNER": DevSet(model, list(map(detokenise, opener(data, "es", "dev")))),
    }
    for code in TRANSLATED_INTO:
        sets[code] = DevSet(model, list(filter(None, m_absa(data, "restaurant", code, "dev"))))
    of_opinions = list(sets.values())[1:]
    _tune(model, "statement", [sets["Statements"]])
    _tune(model, "pair", [sets["Opinions"]] * len(TRANSLATED_INTO) + of_opinions[1:])
    _tune(model, "unnamed", [sets["Opinions"]])
    _tune(model, "mention", of_opinions)
    _write(model, sets, of_opinions)


def _write(model: JointModel, sets: dict[str, DevSet], of_opinions: Iterable[DevSet]) -> None:
    chosen = {"thresholds": asdict(model.thresholds), "calibration": _calibration(of_opinions)}
    write_config(model.folder.path, "joint", model.folder.config | chosen)
    print(chosen, end="\n\n")
    print_markdown(("Dev split", "F1"), ((name, one.f1()) for name, one in sets.items()))


def main() -> None:
    """Tune a folder."""
    parser = arguments(__doc__, semeval=True)
    parser.add_argument("model", type=Path)
    options = parser.parse_args()
    tune(options.model, options.data, options.semeval)


if __name__ == "__main__":
    main()
