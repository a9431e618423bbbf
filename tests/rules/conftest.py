import pytest

from aspectly.rules.words import Sentence


@pytest.fixture
def parsed():
    """Build a parse from `text/TAG/relation/head[/lemma]` words, so that no parser is involved."""

    def build(description):
        rows, at = [], 0
        for word in description.split():
            text, tag, dep, head, *lemma = word.split("/")
            rows.append((text, *(lemma or [text.lower()]), tag, dep, int(head), at, at + len(text)))
            at += len(text) + 1
        return Sentence.of(rows, (0, at - 1))

    return build
