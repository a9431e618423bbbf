"""Analyse on a Ray cluster. Topics and the report are still made here, over the whole corpus."""

import logging
import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from aspectly.errors import InputError, ModelError, require_extra
from aspectly.parallel import usable_cores
from aspectly.prediction.workers import Batches, Finished, PendingText, Workers

if TYPE_CHECKING:
    import pyarrow

# A block is what a lost worker's successor must do again.
_BLOCK_TEXTS = 200
_PENDING_COLUMNS = ("key", "text", "column_polarity")
_WRONG_MODEL = "A worker has another model. Put the same aspectly and model folders on each node."


class _Worker:
    """Loads the model once, on its first block."""

    def __init__(self, workers: Workers, model: object) -> None:
        self._workers = workers
        self._has_the_model = workers.model == model

    def __call__(self, block: "pyarrow.Table") -> "pyarrow.Table":
        import pyarrow

        if not self._has_the_model:
            raise ModelError(_WRONG_MODEL)
        batch = list(zip(*(block[name].to_pylist() for name in _PENDING_COLUMNS), strict=True))
        finished = self._workers.analyze(batch)
        return pyarrow.table({"lines": [finished.lines], "characters": [finished.characters]})


def _block(batch: Sequence[PendingText]) -> "pyarrow.Table":
    import pyarrow

    return pyarrow.table(list(map(list, zip(*batch, strict=True))), names=_PENDING_COLUMNS)


@contextmanager
def _connected(address: str | None) -> Iterator[None]:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if address is None:
        # Ray reads this as it is imported. Despite its name, it keeps Linux on loopback too.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
        # Without a token, Ray writes one into the home folder.
        os.environ.setdefault("RAY_AUTH_TOKEN", secrets.token_hex(32))
        # Even with usage statistics off, Ray asks three clouds' metadata services which one it is
        # on, and has no setting against it. A proxy with no host fails those before they connect.
        os.environ.update(http_proxy="http://", no_proxy="localhost,127.0.0.1")
    import ray

    local = {"include_dashboard": False, "num_cpus": usable_cores()} if address is None else {}
    try:
        ray.init(address or "local", logging_level=logging.ERROR, log_to_driver=False, **local)
    except (ConnectionError, ValueError, RuntimeError) as error:
        raise InputError(f"Cannot use Ray at {address or 'this machine'}: {error}") from error
    try:
        yield
    except ray.exceptions.RayError as error:
        cause = str(error).strip().splitlines()[-1]
        raise ModelError(f"Ray stopped: {cause} The same command goes on from here.") from error
    finally:
        ray.shutdown()


@dataclass
class RayWorkers(Workers):
    """One worker for every `analyzer.threads` cores of the cluster."""

    address: str | None = None

    def __post_init__(self) -> None:
        require_extra("ray", "ray", "pandas", "pyarrow")

    def results(self, batches: Batches) -> Iterator[Finished]:
        """Blocks as the workers finish them. Ray keeps those that wait, on disk if it must."""
        with _connected(self.address):
            import ray.data

            logging.getLogger("ray.data").setLevel(logging.ERROR)
            ray.data.DataContext.get_current().enable_progress_bars = False
            analyzer, cores = self.analyzer, self.analyzer.threads
            nodes = (node["Resources"] for node in ray.nodes() if node["Alive"])
            self.ray_workers = sum(int(node.get("CPU", 0)) // cores for node in nodes)
            if not self.ray_workers:
                raise InputError(f"No node of the cluster has {cores} CPUs for a worker.")
            gpus = ray.cluster_resources().get("GPU", 0) * (analyzer.settings.device == "cuda")
            blocks = [ray.put(_block(batch)) for batch in batches(_BLOCK_TEXTS)]
            analysed = ray.data.from_arrow_refs(blocks).map_batches(
                _Worker,
                fn_constructor_args=(Workers(analyzer, self.aspects), self.model),
                batch_size=None,
                batch_format="pyarrow",
                # From one up, so that the run goes on when a node is lost for good.
                compute=ray.data.ActorPoolStrategy(
                    min_size=1, initial_size=self.ray_workers, max_size=self.ray_workers
                ),
                num_cpus=cores,
                num_gpus=min(1, gpus / self.ray_workers),
            )
            for block in analysed.iter_batches(batch_size=None, batch_format="pyarrow"):
                yield from (Finished(**one) for one in block.to_pylist())
