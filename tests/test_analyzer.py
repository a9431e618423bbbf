import itertools
import pickle
import subprocess
import sys

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from onnxruntime import get_available_providers

from aspectly import Analyzer, AspectlyError, Opinion
from aspectly.settings import EXTRACTORS

TEXT = "The coffee was great but the service was slow."
PIECES = ["great", "screen", "awful", "café", " ", ". ", "<br>", "&amp;", "😍", "e\u0301", "\ud83d"]
ENGINES = [(name,) for name in EXTRACTORS] + [
    ("joint", "lexicon"),
    ("joint", "habsa"),
    ("mlrb", "habsa"),
]


def triplets(opinions):
    return [(one.term, one.expression and one.expression.text, one.polarity) for one in opinions]


@pytest.mark.parametrize("engine", ENGINES, ids="-".join)
class TestEveryEngine:
    def test_finds_aspects_expressions_and_polarity(self, analyzer_for, engine):
        assert triplets(analyzer_for(*engine).analyze(TEXT)) == [
            ("coffee", "great", "positive"),
            ("service", "slow", "negative"),
        ]

    @pytest.mark.parametrize("text", ["", " \n", "😍", "<br>", "I bought it on Tuesday."])
    def test_no_opinion_gives_an_empty_list(self, analyzer_for, engine, text):
        assert analyzer_for(*engine).analyze(text) == []

    @given(parts=st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=12))
    def test_spans_slice_back(self, analyzer_for, engine, parts):
        text = "".join(parts) + "\n\nThe screen is great."
        opinions = analyzer_for(*engine).analyze(text)
        # Enough strange letters make it another language.
        assume(opinions.status == "ok")
        assert opinions[-1].term == "screen"
        for one in opinions:
            for span in filter(None, (one.aspect, one.expression, one.sentence)):
                assert text[span.start : span.end] == span.text != ""
            assert one.strength in range(-2, 3)
            assert 0 <= one.confidence <= 1
            assert Opinion.from_dict(one.to_dict()) == one

    def test_a_result_does_not_depend_on_its_batch(self, analyzer_for, engine):
        texts = [TEXT, "", "Awful battery. " * 9, "Lovely view, and it was quiet."] * 12
        analyzer = analyzer_for(*engine)
        assert list(analyzer.pipe(texts)) == [analyzer.analyze(text) for text in texts[:4]] * 12

    @pytest.mark.parametrize("text", [TEXT, ""])
    def test_pipe_is_lazy(self, analyzer_for, engine, text):
        analyzer = analyzer_for(*engine)
        assert next(analyzer.pipe(itertools.repeat(text))) == analyzer.analyze(text)

    def test_classify_keeps_the_order_asked(self, analyzer_for, engine):
        opinions = analyzer_for(*engine).classify(TEXT, [(29, 36), "Coffee", (29, 36)])
        assert [(one.term, one.aspect.text, one.polarity) for one in opinions] == [
            ("service", "service", "negative"),
            ("Coffee", "coffee", "positive"),
            ("service", "service", "negative"),
        ]

    def test_markup_changes_nothing(self, analyzer_for, engine):
        text = "<p>The <b>coffee</b> was great👍</p><p>The service wasn&#39;t friendly</p>"
        opinions = analyzer_for(*engine).analyze(text)
        found = [(one.term, one.polarity) for one in opinions]
        assert found == [("coffee", "positive"), ("service", "negative")]


def test_the_number_of_threads_changes_nothing(analyzer):
    assert Analyzer(threads=1).analyze(TEXT * 5) == analyzer.analyze(TEXT * 5)


@pytest.mark.parametrize("aspect", ["", (5, 5), (-1, 3), (40, 99), (3, 4)])
def test_classify_refuses_what_is_no_aspect(analyzer, aspect):
    with pytest.raises(AspectlyError):
        analyzer.classify(TEXT, [aspect])


def test_wrong_types_are_named(analyzer):
    with pytest.raises(TypeError, match="NoneType"):
        analyzer.analyze(None)
    with pytest.raises(TypeError, match="analyze"):
        analyzer.pipe(TEXT)
    with pytest.raises(TypeError, match="list"):
        analyzer.classify(TEXT, "coffee")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"extractor": "magic"}, "Choose from: joint"),
        ({"classifier": "magic"}, "magic"),
        ({"threads": 0}, "1 or more"),
        ({"lexicon": "words.csv"}, "needs a rule method"),
        ({"prune": False}, "Only the rule methods"),
        ({"extractor": "mlrb", "model": "folder"}, "for joint"),
    ],
)
def test_settings_that_cannot_work_are_refused(settings, message):
    with pytest.raises(AspectlyError, match=message):
        Analyzer(**settings)


def test_a_table_or_mapping_is_not_taken_for_its_column_names(analyzer):
    import pandas
    import polars

    columns = {"great review": ["Awful tea."]}
    for frame in (pandas.DataFrame(columns), polars.DataFrame(columns)):
        with pytest.raises(TypeError, match="analyze_frame"):
            analyzer.pipe(frame)
        assert next(analyzer.pipe(frame["great review"]))[0].polarity == "negative"
    with pytest.raises(TypeError, match=r"values\(\)"):
        analyzer.pipe(columns)


def test_the_default_path_loads_no_heavy_library():
    script = (
        "import sys, aspectly.cli; assert 'onnxruntime' not in sys.modules;"
        "aspectly.Analyzer().analyze('Good tea.');"
        "print({'torch', 'spacy', 'transformers'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_an_analyzer_survives_pickling_with_what_it_learned(analyzer):
    lines = ["The lid is ugly and plasticky.", "The tray is bad and plasticky."]
    for original in (analyzer, Analyzer("mlrb").fit(lines)):
        sent = pickle.dumps(original)
        expected = original.analyze("The jug is plasticky and awful.")
        assert pickle.loads(sent).analyze("The jug is plasticky and awful.") == expected != []
        assert len(sent) < 2000
    assert pickle.loads(sent).analyze("The jug is plasticky.")[0].polarity == "negative"


@pytest.mark.skipif("CUDAExecutionProvider" in get_available_providers(), reason="it has CUDA")
def test_cuda_without_its_runtime_says_what_to_install(cli):
    assert "onnxruntime-gpu" in cli("text", "Good", "--device", "cuda", status=2).stderr
