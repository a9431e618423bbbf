"""Accuracy in six languages beside English: on native text, and on translations of a new domain."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from aspectly.evaluation.detokenise import detokenise
from aspectly.evaluation.examples import Example
from aspectly.evaluation.scores import ExtractionScores
from aspectly.models.folder import MULTILINGUAL
from aspectly.models.joint import JointModel
from aspectly.parallel import usable_cores
from recipe import languages
from recipe.common import arguments, print_markdown
from recipe.labelled import labelled
from recipe.splits import is_own_dev
from recipe.statement_scores import StatementScores

# The English labels that are most like the native ones: of apps, banks and services.
_LIKE_TEXT = ("banking", "apps", "feedback", "finance", "flights")


def _scores(model: JointModel, examples: Sequence[Example]) -> tuple[object, ...]:
    opinions, statements, examples = ExtractionScores(), StatementScores(), list(examples)
    for example, found in zip(examples, model.pipe(x.text for x in examples), strict=True):
        opinions.add(example, found)
        statements.add(example, found)
    return len(examples), opinions.end_to_end.f1, opinions.triplet.f1, statements.problem_f1


def _translated(data: Path, code: str, split: str) -> list[Example]:
    examples = languages.m_absa(data, languages.LEFT_OUT_DOMAIN, code, split)
    return [detokenise(one) for one in examples if one]


def _rows(
    english: JointModel, other: JointModel, data: Path, split: str
) -> Iterator[tuple[object, ...]]:
    like = [x for name in _LIKE_TEXT for x in labelled(data, f"statements/{name}") if is_own_dev(x)]
    for name, model in (("en", english), ("en, by the multilingual model", other)):
        yield name, *_scores(model, like), _scores(model, _translated(data, "en", split))[1]
    for code in languages.OTHER_LANGUAGES:
        is_translated = code in languages.TRANSLATED_INTO
        translated = _scores(other, _translated(data, code, split))[1] if is_translated else ""
        yield code, *_scores(other, list(languages.native(data, code, split))), translated


def main() -> None:
    """Print the table, and OpeNER's figures."""
    parser = arguments(__doc__)
    parser.add_argument("--model", type=Path, default=MULTILINGUAL)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    options = parser.parse_args()
    english, other = (JointModel(x, usable_cores()) for x in (None, options.model))
    header = ("Language", "Passages", "Aspect + polarity", "Triplet", "Problems", "Translated")
    print_markdown(header, _rows(english, other, options.data, options.split))
    for code, model in (("en", english), ("es", other)):
        hotels = list(map(detokenise, languages.opener(options.data, code, options.split)))
        print(f"OpeNER {code}: {_scores(model, hotels)[1]:.1f}")


if __name__ == "__main__":
    main()
