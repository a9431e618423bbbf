"""The accuracy of `joint` on test splits, at its default settings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from aspectly import Analyzer, Opinion, Span
from aspectly.evaluation.detokenise import detokenise
from aspectly.evaluation.examples import Example
from aspectly.evaluation.formats import read_examples
from aspectly.evaluation.measure import score_extraction, score_polarity
from aspectly.evaluation.scores import Accuracy, ExtractionScores, as_label
from aspectly.opinion import Offsets
from recipe.calibration import reliability, verdicts
from recipe.common import arguments, print_markdown
from recipe.splits import is_own_dev, written

_MARK = re.compile(r"\{([+-])([^}]*)\}")


def _set_rows(analyzer: Analyzer, paths: dict[str, Path]) -> Iterator[tuple[object, ...]]:
    for name, path in paths.items():
        examples = read_examples(path)
        scores, judged = ExtractionScores(), list[tuple[Opinion, bool]]()
        for example, found in zip(examples, analyzer.pipe(x.text for x in examples), strict=True):
            scores.add(example, found)
            judged += verdicts(example, found)
        polarity = score_polarity(analyzer, examples).to_dict()["accuracy"]
        triplets: tuple[object, ...] = ("", "")
        if scores.triplet.gold:
            detokenised = score_extraction(analyzer, [detokenise(one) for one in examples])
            triplets = scores.triplet.f1, detokenised.triplet.f1
        yield name, scores.term.f1, polarity, scores.end_to_end.f1, *triplets, *reliability(judged)


def _shifted(opinion: Opinion, by: int) -> Opinion:
    aspect, expression = (
        span and Span(span.text, span.start + by, span.end + by)
        for span in (opinion.aspect, opinion.expression)
    )
    return replace(opinion, aspect=aspect, expression=expression)


def _sentence_at_a_time(analyzer: Analyzer, examples: Sequence[Example]) -> float:
    """Triplet F1 when the caller cuts each review at its full stops, and not as aspectly would."""
    pieces = [list(re.finditer(r".+?(?: [.!?])+|.+", example.text)) for example in examples]
    results = analyzer.pipe(piece[0] for review in pieces for piece in review)
    scores = ExtractionScores()
    for example, review in zip(examples, pieces, strict=True):
        scores.add(example, [_shifted(one, cut.start()) for cut in review for one in next(results)])
    return scores.triplet.f1


def _strength(analyzer: Analyzer) -> str:
    """Strong or mild, on held-out written opinions whose spans and polarity were found."""
    examples = list(filter(is_own_dev, written()))
    accuracy, mild = Accuracy(), 0
    for example, opinions in zip(examples, analyzer.pipe(e.text for e in examples), strict=True):
        found = {replace(label, strong=None): label.strong for label in map(as_label, opinions)}
        for label in example.labels:
            if label.polarity != "neutral" and (key := replace(label, strong=None)) in found:
                accuracy.add(found[key] == label.strong)
                mild += not label.strong
    return f"{accuracy.correct} of {accuracy.gold} (always saying mild: {mild})"


def _passes(marked: str, analyzer: Analyzer) -> bool:
    opinions = analyzer.analyze(_MARK.sub(r"\2", marked))

    def signs(span: Offsets | None) -> set[str]:
        return {
            "+" if one.strength > 0 else "-"
            for one in opinions
            if one.strength
            and (
                not span or (one.aspect and one.aspect.start < span[1] and span[0] < one.aspect.end)
            )
        }

    marks = list(_MARK.finditer(marked))
    starts = (len(_MARK.sub(r"\2", marked[: mark.start()])) for mark in marks)
    checks = (
        signs((start, start + len(mark[2])) if mark[2] else None) == {mark[1]}
        for mark, start in zip(marks, starts, strict=True)
    )
    return all(checks) if marks else not signs(None)


def _kinds(opinions: Sequence[Opinion]) -> set[str]:
    kinds = {"request" for one in opinions if one.kind == "request"}
    return kinds | {"problem" for one in opinions if one.strength < 0} or {"nothing"}


def main() -> None:
    """Print the table, then the checks."""
    parser = arguments(__doc__)
    parser.add_argument("semeval", type=Path, nargs="?", help="SemEval-2014's rest/ and laptop/")
    parser.add_argument("--model", type=Path)
    options = parser.parse_args()
    data, analyzer = options.data, Analyzer(model=options.model)
    paths = {
        "ASTE-V2 14res": data / "aste-v2/14res/test_triplets.txt",
        "ASTE-V2 14lap": data / "aste-v2/14lap/test_triplets.txt",
        "DMASTE electronics": data / "dmaste/electronics/test.txt",
        "MAMS": data / "mams/ATSA/test.xml",
    }
    if options.semeval:
        paths["SemEval-2014 restaurants"] = options.semeval / "rest/Restaurants_Test_Gold.xml"
        paths["SemEval-2014 laptops"] = options.semeval / "laptop/Laptops_Test_Gold.xml"
    header = ("Test split", "Term", "Polarity", "Aspect + polarity", "Triplet", "Detokenised")
    print_markdown((*header, "Calibration error", "Right near 0.8"), _set_rows(analyzer, paths))
    cut = _sentence_at_a_time(analyzer, read_examples(paths["DMASTE electronics"]))
    print(f"DMASTE electronics, one sentence at a time: {cut:.1f}")
    print(f"Strong or mild: {_strength(analyzer)}")
    if (cases := data.parent / "cases/hard-cases.tsv").exists():
        lines = [line.split("\t") for line in cases.read_text("utf-8").splitlines()]
        failed = [kind for kind, marked in lines if not _passes(marked, analyzer)]
        print(f"Hard cases: {len(lines) - len(failed)} of {len(lines)}; failed: {failed}")
    if (cases := data.parent / "cases/statements.tsv").exists():
        lines = [line.split("\t") for line in cases.read_text("utf-8").splitlines()[1:]]
        failed = [text for kind, text in lines if kind not in _kinds(analyzer.analyze(text))]
        print(f"Statements: {len(lines) - len(failed)} of {len(lines)}; failed: {failed}")


if __name__ == "__main__":
    main()
