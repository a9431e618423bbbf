"""`nlp.add_pipe("aspectly")`. spaCy finds the factory through the package's entry point."""

from collections.abc import Iterable, Iterator
from itertools import tee

from spacy.language import Language
from spacy.tokens import Doc

from aspectly.analyzer import Analyzer
from aspectly.opinion import Opinion

_KEY = "aspectly"


def _stored_opinions(doc: Doc) -> list[Opinion]:
    return [Opinion.from_dict(data) for data in doc.user_data.get(_KEY, ())]


# Plain data behind a getter, so that a Doc can still be saved or sent to another process.
Doc.set_extension("opinions", getter=_stored_opinions, force=True)


class OpinionComponent:
    """Sets `doc._.opinions`, and `doc.spans["aspects"]` labelled with their polarity."""

    def __init__(self, analyzer: Analyzer) -> None:
        self.analyzer = analyzer

    def __call__(self, doc: Doc) -> Doc:
        """Annotate one Doc."""
        return self._annotate(doc, self.analyzer.analyze(doc.text))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        """Annotate a stream. The analyzer does its own batching."""
        docs, ahead = tee(docs)
        return map(self._annotate, docs, self.analyzer.pipe(doc.text for doc in ahead))

    def _annotate(self, doc: Doc, opinions: list[Opinion]) -> Doc:
        doc.user_data[_KEY] = [opinion.to_dict() for opinion in opinions]
        judged = dict.fromkeys((one.aspect, one.polarity) for one in opinions)
        spans = (
            doc.char_span(aspect.start, aspect.end, polarity, alignment_mode="expand")
            for aspect, polarity in judged
            if aspect
        )
        doc.spans["aspects"] = [span for span in spans if span is not None]
        return doc


@Language.factory(
    "aspectly",
    default_config={
        "extractor": "joint",
        "classifier": None,
        "model": None,
        "threads": None,
        "parser": None,
        "lexicon": None,
        "prune": True,
    },
)
def make_component(
    nlp: Language,
    name: str,
    extractor: str,
    classifier: str | None,
    model: str | None,
    threads: int | None,
    parser: str | None,
    lexicon: str | None,
    prune: bool,
) -> OpinionComponent:
    """Build the component. Its config takes the arguments of `Analyzer`."""
    return OpinionComponent(
        Analyzer(extractor, classifier, model, threads, parser=parser, lexicon=lexicon, prune=prune)
    )
