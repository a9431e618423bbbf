"""What aspectly is timed against."""

from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from setfit import AbsaModel
from transformers import AutoTokenizer, DebertaV2Config, DebertaV2Model

from aspectly.evaluation.detokenise import detokenise
from aspectly.evaluation.formats import read_examples
from aspectly.rules.download import DEFAULT_PARSER, find_parser
from aspectly.rules.parser import SENTENCES_PER_BATCH, load_pipeline
from benchmarks.common import seconds_for

Peer = Callable[[list[str]], object]
_PEER_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_PEER_TRAINING_SENTENCES = 300


def setfit(data: Path) -> Peer:
    """SetFitABSA with both heads fitted, so that a realistic share of nouns reaches stage two.

    Tuning its encoders would change their weights, but not the work that they do.
    """
    peer = AbsaModel.from_pretrained(_PEER_ENCODER, spacy_model=find_parser(DEFAULT_PARSER))
    examples = read_examples(data / "aste-v2/14res/train_triplets.txt")[:_PEER_TRAINING_SENTENCES]
    examples = [detokenise(example) for example in examples]
    docs, candidates = peer.aspect_extractor([example.text for example in examples])
    polarities = []
    for example, doc, spans in zip(examples, docs, candidates, strict=True):
        gold = {label.aspect: label.polarity for label in example.labels}
        polarities += [gold.get((doc[span].start_char, doc[span].end_char)) for span in spans]
    aspect_inputs, polarity_inputs = (
        list(stage.prepend_aspects(docs, candidates))
        for stage in (peer.aspect_model, peer.polarity_model)
    )
    peer.aspect_model.fit(aspect_inputs, [int(bool(one)) for one in polarities], num_epochs=1)
    judged = [(text, one) for text, one in zip(polarity_inputs, polarities, strict=True) if one]
    peer.polarity_model.fit([text for text, _ in judged], [one for _, one in judged], num_epochs=1)
    predict: Peer = peer.predict
    return predict


def spacy_seconds(sentences: Sequence[str]) -> float:
    """The tagger, parser and lemmatizer alone."""
    nlp = load_pipeline(DEFAULT_PARSER)
    return seconds_for(lambda: deque(nlp.pipe(sentences, batch_size=SENTENCES_PER_BATCH), maxlen=0))


def large_encoder_rate(sentences: Sequence[str], aspects_per_sentence: float) -> float:
    """Sentences a second for DeBERTa-v3-base's shape with random weights, in batches of eight.

    It stands in for PyABSA, which runs such a model once per sentence and once per aspect.
    """
    shape = {"hidden_size": 768, "num_hidden_layers": 12, "num_attention_heads": 12}
    shape |= {"intermediate_size": 3072, "position_buckets": 256}
    relative = {"relative_attention": True, "share_att_key": True, "pos_att_type": ["p2c", "c2p"]}
    encoder = DebertaV2Model(DebertaV2Config.from_dict(shape | relative)).eval()
    tokenizer, ordered = AutoTokenizer.from_pretrained(_PEER_ENCODER), sorted(sentences, key=len)
    batches = [
        tokenizer(ordered[at : at + 8], padding=True, return_tensors="pt")
        for at in range(0, len(ordered), 8)
    ]
    with torch.inference_mode():
        taken = seconds_for(lambda: [encoder(x.input_ids, x.attention_mask) for x in batches])
    return len(sentences) / taken / (1 + aspects_per_sentence)
