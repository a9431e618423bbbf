"""`nlp.add_pipe("aspectly")`. spaCy finds the factory through the package's entry point."""

from collections.abc import Iterable, Iterator
from itertools import tee

from spacy.language import Language
from spacy.tokens import Doc
from spacy.tokens import Span as TokenSpan

from aspectly.analyzer import Analyzer
from aspectly.issues.issue import issue_kind
from aspectly.opinion import Opinion, Opinions, Span
from aspectly.text.language import UNDETERMINED

_KEY, _LANGUAGE_KEY = "aspectly", "aspectly_language"


def _stored_opinions(doc: Doc) -> Opinions:
    opinions = map(Opinion.from_dict, doc.user_data.get(_KEY, ()))
    return Opinions(opinions, *doc.user_data.get(_LANGUAGE_KEY, (UNDETERMINED,)))


# Plain data behind a getter, so that a Doc can still be saved or sent to another process.
Doc.set_extension("opinions", getter=_stored_opinions, force=True)


def _spans(doc: Doc, labelled: Iterable[tuple[Span | None, str]]) -> list[TokenSpan]:
    spans = (
        doc.char_span(span.start, span.end, label, alignment_mode="expand")
        for span, label in dict.fromkeys(labelled)
        if span
    )
    return [span for span in spans if span is not None]


class OpinionComponent:
    """Sets `doc._.opinions`, and two groups of `doc.spans`.

    `aspects` are labelled with their polarity, and `statements` as problem, praise or request.
    """

    def __init__(self, analyzer: Analyzer) -> None:
        self.analyzer = analyzer

    def __call__(self, doc: Doc) -> Doc:
        """Annotate one Doc."""
        return self._annotate(doc, self.analyzer.analyze(doc.text))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        """Annotate a stream. The analyzer does its own batching."""
        docs, ahead = tee(docs)
        return map(self._annotate, docs, self.analyzer.pipe(doc.text for doc in ahead))

    def _annotate(self, doc: Doc, opinions: Opinions) -> Doc:
        doc.user_data[_KEY] = [opinion.to_dict() for opinion in opinions]
        doc.user_data[_LANGUAGE_KEY] = [opinions.language, opinions.reason]
        doc.spans["aspects"] = _spans(doc, ((one.aspect, one.polarity) for one in opinions))
        said = (one for one in opinions if one.strength or one.kind == "request")
        doc.spans["statements"] = _spans(doc, ((one.statement, issue_kind(one)) for one in said))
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
        "device": "cpu",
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
    device: str,
) -> OpinionComponent:
    """Build the component. Its config takes the arguments of `Analyzer`."""
    analyzer = Analyzer(
        extractor,
        classifier,
        model,
        threads,
        parser=parser,
        lexicon=lexicon,
        prune=prune,
        device=device,
    )
    return OpinionComponent(analyzer)
