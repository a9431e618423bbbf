"""How far a second labeller agrees with the first, on the passages that both have labelled."""

from collections.abc import Iterator
from typing import Any

from aspectly.evaluation.scores import Accuracy, Matches
from recipe.common import print_markdown
from recipe.labelled import FOLDER, records
from recipe.labelling.answers import KINDS


def _pairs() -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    for path in sorted(FOLDER.glob("second/*.jsonl")):
        first = {(x["row"], x["column"], x["start"]): x for x in records(f"statements/{path.stem}")}
        for second in records(f"second/{path.stem}"):
            if one := first.get((second["row"], second["column"], second["start"])):
                yield one, second


def _judged_aspects(record: dict[str, Any]) -> set[Any]:
    return {(*aspect, (x > 0) - (x < 0)) for aspect, _, x in record["opinions"] if aspect}


def main() -> None:
    """Print F1 between the two. Statements agree if they overlap and are of one kind."""
    matches, same_name = {name: Matches() for name in (*KINDS.values(), "aspect")}, Accuracy()
    for first, second in _pairs():
        matches["aspect"].add(_judged_aspects(first), _judged_aspects(second))
        for kind in KINDS.values():
            own, theirs = ([x for x in y["statements"] if x[0] == kind] for y in (first, second))
            both = [(x, y) for x in own for y in theirs if x[1] < y[2] and y[1] < x[2]]
            matches[kind].correct += min(len({pair[side][1] for pair in both}) for side in (0, 1))
            matches[kind].gold += len(own)
            matches[kind].predicted += len(theirs)
            for one, other in both:
                same_name.add(one[3] == other[3])
    print_markdown(("Label", "F1", "Of"), ((name, x.f1, x.gold) for name, x in matches.items()))
    print("The same issue name:", same_name.to_dict())


if __name__ == "__main__":
    main()
