"""Export a trained `joint` again with static int8 ranges, which let it run in batches."""

import random
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from aspectly.evaluation.examples import Example
from aspectly.models.joint import open_joint_folder
from aspectly.text.language import ENGLISH
from aspectly.training.joint_folder import TrainableJoint
from recipe.common import arguments
from recipe.languages import native
from recipe.statements import statement_sources

_PASSAGES = 600


def typical_texts(data: Path, languages: Iterable[str]) -> list[str]:
    """Training passages of many domains, as many in each of the languages."""

    def passages(code: str) -> Iterable[Example]:
        if code != ENGLISH:
            return native(data, code, "train")
        return chain(*statement_sources(data).values(), *statement_sources(data, True).values())

    each = [[one.text for one in passages(code)] for code in languages]
    rng = random.Random(0)
    return [text for own in each for text in rng.choices(own, k=_PASSAGES // len(each))]


def main() -> None:
    """Rewrite a folder. Its weights, thresholds and calibration stay."""
    parser = arguments(__doc__)
    parser.add_argument("model", type=Path)
    options = parser.parse_args()
    joint = TrainableJoint.from_folder(options.model)
    training = open_joint_folder(options.model)[0].config["training"]
    joint.save(options.model, training, typical_texts(options.data, joint.languages))


if __name__ == "__main__":
    main()
