"""The rule-based extractors and the lexicon classifier, on spaCy. Needs the `rules` extra."""

from aspectly.errors import require_extra

require_extra("rules", "spacy", "platformdirs", "textblob", "vaderSentiment")
