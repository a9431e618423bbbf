"""Cut labelled texts into the passages that the model will meet in use."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from aspectly.errors import InputError
from aspectly.evaluation.detokenise import detokenise
from aspectly.evaluation.examples import Coverage, Example, Label
from aspectly.evaluation.formats import read_examples
from aspectly.opinion import Offsets
from aspectly.text.markup import mask_markup
from aspectly.text.sentences import PASSAGE_CHARACTERS, split_passages


def read_passages(paths: Iterable[Path]) -> list[Example]:
    """Read files to train on."""
    examples = (example for path in paths for example in read_examples(path, aligned=True))
    passages = [
        one for example in examples if example.coverage for one in cut_into_passages(example)
    ]
    if not any(passage.labels for passage in passages):
        raise InputError("The training data holds no opinions.")
    return passages


def cut_into_passages(example: Example, characters: int = PASSAGE_CHARACTERS) -> Iterator[Example]:
    """One example per run of sentences, detokenised and with markup masked."""
    example = detokenise(example)
    example = replace(example, text=mask_markup(example.text))
    for sentences in split_passages(example.text, characters):
        yield excerpt(example, (sentences[0][0], sentences[-1][1]))


def excerpt(example: Example, bounds: Offsets) -> Example:
    """The part of an example between two offsets, with the labels that start there."""
    start, end = bounds

    def inside(span: Offsets | None) -> bool:
        return span is not None and start <= span[0] < end

    labels: list[Label] = []
    for label in example.labels:
        if all(map(inside, label.spans)):
            labels.append(label)
        elif inside(label.expression):
            # Its aspect is in another passage, so to the model it is unnamed.
            labels.append(replace(label, aspect=None))
        elif inside(label.aspect) and Coverage.MENTIONS in example.coverage:
            labels.append(replace(label, expression=None, polarity=None))
    statements = example.statements and tuple(x for x in example.statements if inside(x.span))
    return replace(example, labels=tuple(labels), statements=statements, asked=()).edited(
        example.text[start:end], lambda span: (span[0] - start, min(span[1], end) - start)
    )
