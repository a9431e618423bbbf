"""Train the shipped `joint` weights from the data. The same command resumes a stopped run."""

from pathlib import Path

from aspectly.training.joint import FROM_ENCODER, train_joint
from benchmarks.common import arguments
from recipe.pool import training_pool

ENCODER = "intfloat/e5-small-v2"


def main() -> None:
    """Pool the sets, train and export."""
    parser = arguments(__doc__, semeval=True)
    parser.add_argument("-o", "--output", type=Path, required=True)
    options = parser.parse_args()
    pool = training_pool(options.data, options.semeval)
    for name, sentences in pool.items():
        print(f"{name}: {len(sentences):,} sentences", flush=True)
    pooled = [sentence for sentences in pool.values() for sentence in sentences]
    train_joint(pooled, options.output, FROM_ENCODER, encoder=ENCODER)


if __name__ == "__main__":
    main()
