from inspect import signature

import pytest
import spacy
from spacy.tokens import Doc

from aspectly import Analyzer, AspectlyError

TEXT = "The coffee was great but the service was slow."


@pytest.mark.parametrize("extractor", ["joint", "phrases"])
def test_opinions_are_put_on_the_doc_and_survive_saving(analyzer_for, extractor):
    nlp = spacy.blank("en")
    nlp.add_pipe("aspectly", config={"extractor": extractor})
    piped, blank = nlp.pipe([TEXT, ""])
    for doc in (nlp(TEXT), piped, Doc(nlp.vocab).from_bytes(piped.to_bytes())):
        assert doc._.opinions == analyzer_for(extractor).analyze(TEXT)
        spans = [(span.text, span.label_) for span in doc.spans["aspects"]]
        assert spans == [("coffee", "positive"), ("service", "negative")]
    assert blank._.opinions == []


def test_statements_are_labelled_with_their_kind():
    nlp = spacy.blank("en")
    nlp.add_pipe("aspectly")
    doc = nlp("The battery is terrible. Please add a dark mode.")
    problem, request = doc.spans["statements"]
    assert (problem.label_, request.label_) == ("problem", "request")
    assert request.text == doc._.opinions[-1].statement.text
    assert doc._.opinions[-1].kind == "request"


def test_a_doc_that_is_not_read_says_why_after_saving():
    nlp = spacy.blank("en")
    nlp.add_pipe("aspectly")
    opinions = Doc(nlp.vocab).from_bytes(nlp("Aplikacja nie działa").to_bytes())._.opinions
    assert (opinions, opinions.language, opinions.status) == ([], "pl", "not_english")


def test_the_config_takes_every_argument_of_the_analyzer():
    defaults = {name: one.default for name, one in signature(Analyzer).parameters.items()}
    nlp = spacy.blank("en")
    nlp.add_pipe("aspectly", config=defaults)
    assert nlp(TEXT)._.opinions[0].term == "coffee"
    with pytest.raises(AspectlyError, match="Unknown device 'tpu'"):
        spacy.blank("en").add_pipe("aspectly", config={"device": "tpu"})
