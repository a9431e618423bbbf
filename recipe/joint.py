"""Train a full `joint`, for `recipe.student` to prune. The same command resumes a stopped run."""

from aspectly.evaluation.examples import Example
from aspectly.models.folder import CONFIG
from aspectly.training.joint import FROM_ENCODER, train_joint
from aspectly.training.trainer import Schedule
from recipe.pool import first_sources, second_sources, training_pool
from recipe.splits import training_arguments
from recipe.thresholds import tune

ENCODER = "intfloat/e5-small-v2"
_SECOND_STAGE = Schedule(epochs=4, encoder_rate=1e-4, head_rate=5e-4, batch_tokens=800, seed=1)


def _pooled(sources: dict[str, list[Example]]) -> list[Example]:
    """Every source's passages, counted aloud."""
    for name, passages in sources.items():
        print(f"{name}: {len(passages):,} passages", flush=True)
    return [passage for passages in sources.values() for passage in passages]


def main() -> None:
    """Train on the public sets, then on those and the model-labelled reviews."""
    options = training_arguments(__doc__).parse_args()
    folders = options.data, options.semeval
    first = options.output.with_name(f"{options.output.name}-first")
    if not (first / CONFIG).exists():
        pool = training_pool(first_sources(*folders), *folders, characters=0)
        train_joint(_pooled(pool), first, FROM_ENCODER, encoder=ENCODER)
    pool = training_pool(second_sources(*folders), *folders)
    train_joint(_pooled(pool), options.output, _SECOND_STAGE, model=first)
    tune(options.output, *folders)


if __name__ == "__main__":
    main()
