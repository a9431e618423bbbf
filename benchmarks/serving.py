"""The server and Ray, beside the library on the same texts."""

import asyncio
import json
import os
import random
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from aspectly import Analyzer
from benchmarks.common import command_seconds, seconds_for, sentences
from benchmarks.local_cluster import ENVIRONMENT, two_nodes
from benchmarks.scale import write_table
from recipe.common import arguments, print_markdown, reviews

CLIENTS = 32
Answer = tuple[int, bytes, float]


@contextmanager
def server() -> Iterator[tuple[int, psutil.Process]]:
    """A server with its defaults, on a free port."""
    command = [sys.executable, "-m", "aspectly", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        assert process.stderr
        port = int(process.stderr.readline().rpartition(b":")[2])
        ask(port, ["Ready?"], 1)
        try:
            yield port, psutil.Process(process.pid)
        finally:
            process.terminate()


def ask(port: int, texts: Sequence[str], clients: int, each: int = 1) -> list[Answer]:
    """A request for every `each` texts: its status, body and seconds.

    The client is a bare socket, since it shares the cores with the server.
    """
    waiting, answers = iter(range(0, len(texts), each)), dict[int, Answer]()

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for at in waiting:
            body, start = json.dumps({"texts": texts[at : at + each]}), time.perf_counter()
            head = "POST /v1/analyze HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json"
            writer.write(f"{head}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
            words = (await reader.readuntil(b"\r\n\r\n")).split()
            content = await reader.readexactly(int(words[words.index(b"content-length:") + 1]))
            answers[at] = int(words[1]), content, time.perf_counter() - start
        writer.close()

    async def together() -> None:
        await asyncio.gather(*(client() for _ in range(clients)))

    asyncio.run(together())
    return [answers[at] for at in sorted(answers)]


def _serving(texts: Sequence[str], short: Sequence[str]) -> Iterator[tuple[str, str]]:
    analyzer, start = Analyzer(), time.perf_counter()
    expected = list(analyzer.pipe(texts))
    library = time.perf_counter() - start
    alone = median(seconds_for(partial(analyzer.analyze, text)) for text in texts[:300])
    with server() as (port, process):
        start, answers = time.perf_counter(), ask(port, texts, CLIENTS)
        yield (
            f"{CLIENTS} clients, share of `pipe`'s rate",
            f"{library / (time.perf_counter() - start):.0%}",
        )
        found = [json.loads(body)["results"][0] for _, body, _ in answers]
        yield "The same results", str(found == [[x.to_dict() for x in one] for one in expected])
        served = median(seconds for *_, seconds in ask(port, texts[:300], 1))
        yield "One client, median", f"{1000 * served:.1f} ms; the library {1000 * alone:.1f} ms"
        statuses, sizes = Counter[int](), []
        for fifth in range(5):
            statuses.update(status for status, *_ in ask(port, short[fifth::5], CLIENTS))
            sizes.append(round(process.memory_info().rss / 2**20))
        yield f"{len(short):,} requests", f"{dict(statuses)}; MB after each fifth: {sizes}"
        for name, clients in (("300 clients at once", 300), ("Afterwards", CLIENTS)):
            yield name, str(dict(Counter(status for status, *_ in ask(port, texts[:600], clients))))


def _ray(texts: Sequence[str]) -> Iterator[tuple[object, ...]]:
    with TemporaryDirectory() as scratch:
        for size in (10, len(texts)):
            command = ("analyze", write_table(Path(scratch, "a.csv"), iter(texts[:size])), "-o")
            alone = command_seconds(*command, f"{scratch}/alone")
            with two_nodes() as (address, _):
                options = (f"{scratch}/ray", "--ray-address", address)
                spread = command_seconds(*command, *options, env=os.environ | ENVIRONMENT)
            one, other = (Path(scratch, x, "opinions.csv").read_bytes() for x in ("alone", "ray"))
            yield f"{size:,}", alone, spread, one == other


def main() -> None:
    """Print both tables."""
    parser = arguments(__doc__)
    parser.add_argument("--reviews", type=int, default=4000)
    parser.add_argument("--requests", type=int, default=50_000)
    options = parser.parse_args()
    texts = reviews(options.data / "amazon-stars/datafiniti-amazon-devices.csv.gz")
    random.Random(0).shuffle(texts)
    short = sorted(set(sentences(texts)), key=lambda one: (len(one), one))[: options.requests]
    random.Random(0).shuffle(short)
    print_markdown(("Server", "Measured"), _serving(texts[: options.reviews // 2], short))
    header = ("Reviews", "One process, s", "Two nodes, s", "The same opinions.csv")
    print_markdown(header, _ray(texts[: options.reviews]))


if __name__ == "__main__":
    main()
