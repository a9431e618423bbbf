import random
from itertools import islice, repeat

import numpy as np
import pytest

from aspectly.models import batching
from aspectly.models.folder import MULTILINGUAL
from aspectly.models.joint import JointModel

WORDS = "the tea was cold and staff are so rude but room is great no wifi late".split()


def texts(number):
    rng = random.Random(0)
    return [" ".join(rng.choices(WORDS, k=rng.choice((1, 2, 5, 9, 30)))) for _ in range(number)]


@pytest.mark.parametrize("folder", [None, MULTILINGUAL])
def test_a_batch_gives_the_very_numbers_of_single_passes(folder):
    model, by_length = JointModel(folder, 1), {}
    for text in texts(100):
        for window in model.windows(text):
            by_length.setdefault(len(window.ids), []).append(window)
    assert model.batch_tokens
    for windows in by_length.values():
        for window, batched in zip(windows, model.run_batch(windows, (), -1), strict=True):
            for alone, together in zip(model.run(window, (), -1), batched, strict=True):
                np.testing.assert_array_equal(alone, together)


def test_texts_keep_their_order_across_batches_and_models(analyzer, monkeypatch):
    monkeypatch.setattr(batching, "_TOKENS_AT_ONCE", 5000)
    mixed = [*texts(30), "", "Le service est très lent.", "Great tea.\nRude staff.\nGreat tea."]
    alone = list(map(analyzer.analyze, mixed))
    assert list(analyzer.pipe(mixed * 30)) == alone * 30


def test_a_batch_is_ready_as_soon_as_it_is_full():
    model = JointModel(None, 1)
    stream = iter([(model, "The tea was cold.")] * 1000)
    (batch,), _ = next(batching.steps(stream))
    assert len(batch.windows) == model.batch_tokens // len(batch.windows[0].ids)
    assert len(list(stream)) == 1000 - len(batch.windows)


@pytest.mark.parametrize("text", ["Great tea.", ""])
def test_an_endless_stream_is_read_only_some_way_ahead(analyzer, text):
    assert len(list(islice(analyzer.pipe(repeat(text)), 3))) == 3
