"""Sentences and markup: from a raw text to the pieces that a model reads."""
