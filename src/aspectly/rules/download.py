"""Find a spaCy model: installed, in a folder, or fetched once into the user's cache."""

import asyncio
import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
from platformdirs import user_cache_path

from aspectly.errors import ModelError
from aspectly.progress import waiting

DEFAULT_PARSER = "en_core_web_sm"
_SPACY_SERIES = ".".join(spacy.about.__version__.split(".")[:2])


def find_parser(name: str) -> str:
    """What to pass to `spacy.load`."""
    if Path(name).is_dir() or spacy.util.is_package(name):
        return name
    if not re.fullmatch(r"en_core_web_[a-z]+", name):
        raise ModelError(
            f"The parser {name!r} is not a folder, an installed spaCy model, or a name such as "
            f"{DEFAULT_PARSER}."
        )
    cache = Path(os.environ.get("ASPECTLY_CACHE") or user_cache_path("aspectly"))
    folder = cache / f"{name}-{_SPACY_SERIES}"
    if not folder.is_dir():
        try:
            action = f"Fetching the spaCy model {name} from conda-forge into {cache}"
            # In a thread of its own, because a notebook already runs an event loop.
            with waiting(action), ThreadPoolExecutor(1) as thread:
                thread.submit(asyncio.run, _fetch(name, folder)).result()
        # rattler's errors share no base class.
        except Exception as error:
            raise ModelError(
                f"Cannot fetch the spaCy model {name} ({str(error).splitlines()[0]}). With a "
                f"connection, run `python -m spacy download {name}`. Without one, copy the "
                "model's folder to this machine and pass it as --parser."
            ) from error
    return str(folder)


async def _fetch(name: str, folder: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent) as scratch:
        channel = os.environ.get("ASPECTLY_CONDA_CHANNEL", "conda-forge")
        found = await Gateway(cache_dir=Path(scratch, "index")).query(
            [channel], ["noarch"], [f"spacy-model-{name} {_SPACY_SERIES}.*"], recursive=False
        )
        records = [record for records in found for record in records]
        if not records:
            raise LookupError(f"{channel} has none for spaCy {_SPACY_SERIES}")
        record, package = max(records, key=lambda one: one.version), Path(scratch, "package")
        await download_and_extract(Client(), record.url, package, record.sha256)
        model = next(package.glob(f"site-packages/{name}/*/config.cfg")).parent
        # Another process may have been quicker.
        if not folder.is_dir():
            model.rename(folder)
