"""The routes that judge texts."""

import asyncio
import json
from collections.abc import Callable, Iterable, Sequence, Sized
from concurrent.futures import Executor
from typing import Any

from fastapi import APIRouter, Response

from aspectly.analyzer import Analyzer
from aspectly.errors import InputError
from aspectly.explaining.heatmap import Explanation, html_fragment
from aspectly.explaining.removal import Reasons, reasons
from aspectly.opinion import Opinion, Opinions
from aspectly.server import limits, schemas
from aspectly.server.utf16 import Offsets

Asked = Sequence[str | tuple[int, int]]


def json_response(content: object, status: int = 200) -> Response:
    """In ASCII, since a text may hold half an emoji, which UTF-8 cannot."""
    return Response(
        json.dumps(content, separators=(",", ":")), status, media_type="application/json"
    )


def _check_size(texts: Iterable[str], aspects: Sized | None) -> None:
    if aspects and len(aspects) * sum(map(len, texts)) > limits.ASKED_CHARACTERS:
        raise InputError(
            f"Characters times aspects is over {limits.ASKED_CHARACTERS:,}, the limit."
        )


def _asked(aspects: Asked, offsets: Offsets) -> Asked:
    return [
        one
        if isinstance(one, str)
        else (offsets.in_characters(one[0]), offsets.in_characters(one[1]))
        for one in aspects
    ]


def _listed(found: Iterable[Opinion | Explanation | Reasons], offsets: Offsets) -> Any:
    return offsets.for_client([one.to_dict() for one in found])


def _outcome(found: Opinions) -> dict[str, str | None]:
    return {"language": found.language, "status": found.status, "reason": found.reason}


def _analyze(analyzer: Analyzer, body: schemas.AnalyzeRequest) -> dict[str, Any]:
    _check_size(body.texts, body.aspects)
    found = list(analyzer.pipe(body.texts, body.aspects or None))
    offsets = (Offsets(text, body.offsets == "utf16") for text in body.texts)
    return {"results": list(map(_listed, found, offsets)), "texts": list(map(_outcome, found))}


def _classify(analyzer: Analyzer, body: schemas.ClassifyRequest) -> dict[str, Any]:
    _check_size([body.text], body.aspects)
    offsets = Offsets(body.text, body.offsets == "utf16")
    found = analyzer.classify(body.text, _asked(body.aspects, offsets))
    return {"results": _listed(found, offsets), "text": _outcome(found)}


def _explain(analyzer: Analyzer, body: schemas.ExplainRequest) -> dict[str, Any]:
    if len(body.text) > limits.EXPLAINED_CHARACTERS:
        raise InputError(f"The text is over {limits.EXPLAINED_CHARACTERS:,} characters, the limit.")
    offsets = Offsets(body.text, body.offsets == "utf16")
    if body.opinion is not None:
        opinions = analyzer.analyze(body.text)
        if opinions.reason:
            raise InputError(opinions.reason)
        if body.aspects or body.opinion >= len(opinions):
            raise InputError(f"Give an `opinion` below {len(opinions)}, and no `aspects`.")
        why = reasons(body.text, opinions[body.opinion], analyzer.pipe)
        return {"results": _listed([why], offsets), "html": why.html()}
    found = analyzer.explain(body.text, body.aspects and _asked(body.aspects, offsets))
    return {"results": _listed(found, offsets), "html": html_fragment(found)}


def text_routes(analyzer: Analyzer, pool: Executor) -> APIRouter:
    """The work is done on `pool`, so that the server goes on answering meanwhile."""
    router = APIRouter(prefix="/v1")

    async def answer(work: Callable[[Analyzer, Any], object], body: object) -> Response:
        return await asyncio.wrap_future(pool.submit(lambda: json_response(work(analyzer, body))))

    @router.post("/analyze", response_model=schemas.Analyzed)
    async def analyze(body: schemas.AnalyzeRequest) -> Response:
        """Find the opinions in each text."""
        return await answer(_analyze, body)

    @router.post("/classify", response_model=schemas.Classified)
    async def classify(body: schemas.ClassifyRequest) -> Response:
        """Judge given aspects of a text, whether or not it names them."""
        return await answer(_classify, body)

    @router.post("/explain", response_model=schemas.Explained)
    async def explain(body: schemas.ExplainRequest) -> Response:
        """Show which words each prediction rests on."""
        return await answer(_explain, body)

    return router
