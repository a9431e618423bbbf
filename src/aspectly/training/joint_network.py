"""The `joint` network: one encoder pass, then spans, pairs, sentiment and statements."""

from typing import NamedTuple, Self

import torch
from tokenizers import Tokenizer, models
from torch import Tensor, nn
from torch.nn import functional
from transformers import PreTrainedModel

from aspectly.models.statements import STATEMENT_KINDS, VECTOR_SIZE

MAX_SPAN_TOKENS = 10
IMPOSSIBLE = -1e4
# SentencePiece marks the piece that begins a word, where WordPiece marks the others.
WORD_START = "▁"
_SIZE = 256
_FARTHEST = 24
# Three polarities, then whether the judgement is a strong one.
_SENTIMENT_OUTPUTS = 4
# No statement or one of each kind, then whether a statement begins at the token.
_TAGS = len(STATEMENT_KINDS) + 2


class Scores(NamedTuple):
    """Logits for every span of a batch, and for the candidates among them.

    A span is its first and last token. Aspect candidates are [CLS] (the unnamed aspect), then the
    given spans, then the best guesses. Expression candidates are the given, then the guesses.
    """

    spans: Tensor  # [span, 2]
    possible: Tensor  # [batch, span]: whole words, inside the sentence
    span_logits: Tensor  # [batch, span, 4]: aspect, mention, named and unnamed expression
    aspects: Tensor  # [batch, aspect, 2]
    expressions: Tensor  # [batch, expression, 2]
    aspect_logits: Tensor  # [batch, aspect, 2]: judged, mentioned
    expression_log_probabilities: Tensor  # [batch, expression, 3]: none, named, unnamed
    aspect_sentiment: Tensor  # [batch, aspect, 4]
    links: Tensor  # [batch, aspect, expression]
    pair_sentiment: Tensor  # [batch, aspect, expression, 4]
    tags: Tensor  # [batch, token, 5]: none, problem, praise, request; begins
    vectors: Tensor  # [batch, token, 128]: their sum over a clause is what it says


def expression_log_probabilities(span_logits: Tensor) -> Tensor:
    """Whether a span is no expression, judges a named aspect, or judges an unnamed one."""
    return functional.pad(span_logits[..., 2:], (1, 0)).log_softmax(-1)


def _rows(values: Tensor, indices: Tensor) -> Tensor:
    return values.gather(1, indices[..., None].expand(-1, -1, values.shape[-1]))


def _mean_between(states: Tensor, first: Tensor, last: Tensor) -> Tensor:
    positions = torch.arange(states.shape[1], device=states.device)
    inside = ((positions >= first[..., None]) & (positions <= last[..., None])).to(states.dtype)
    return (inside / inside.sum(-1, keepdim=True).clamp(min=1)) @ states


def _later_pieces(tokenizer: Tokenizer) -> list[int]:
    """The ids that do not begin a word."""
    pieces = tokenizer.get_vocab().items()
    if isinstance(tokenizer.model, models.WordPiece):
        return [at for piece, at in pieces if piece.startswith("##")]
    ends = tokenizer.encode("").ids
    return [at for piece, at in pieces if not piece.startswith(WORD_START) and at not in ends]


class SpanScorer(nn.Module):
    """Scores each span from its ends, its mean and its width."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.parts = nn.Linear(hidden, 3 * _SIZE)
        self.width = nn.Parameter(torch.zeros(MAX_SPAN_TOKENS, _SIZE))
        self.output = nn.Linear(_SIZE, 4)
        # Nearly every span is nothing; starting there spares the encoder a violent first step.
        nn.init.constant_(self.output.bias, -5.0)

    def forward(self, states: Tensor, first: Tensor, last: Tensor) -> Tensor:
        """Logits [batch, span, 4] for spans ordered by first token, then width."""
        batch, tokens, _ = states.shape
        opening, closing, inner = self.parts(states).split(_SIZE, -1)
        vectors = closing.index_select(1, last) + _mean_between(inner, first, last)
        vectors = vectors.view(batch, tokens, MAX_SPAN_TOKENS, _SIZE)
        logits: Tensor = self.output((vectors + opening[:, :, None] + self.width).relu())
        return logits.flatten(1, 2)


class SpanReader(nn.Module):
    """Describes a candidate, and reads its sentiment by attending over the sentence."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.describe = nn.Linear(3 * hidden, _SIZE)
        self.query = nn.Linear(_SIZE, hidden)
        self.combine = nn.Linear(_SIZE + hidden, _SIZE)
        self.sentiment = nn.Linear(_SIZE, _SENTIMENT_OUTPUTS)

    def forward(self, states: Tensor, mask: Tensor | None, spans: Tensor) -> tuple[Tensor, Tensor]:
        """Each span's vector and sentiment logits."""
        first, last = spans[..., 0], spans[..., 1]
        parts = [_rows(states, first), _rows(states, last), _mean_between(states, first, last)]
        vectors = self.describe(torch.cat(parts, -1))
        attention = self.query(vectors) @ states.transpose(1, 2) * self.query.out_features**-0.5
        if mask is not None:
            attention = attention.masked_fill(mask[:, None] == 0, IMPOSSIBLE)
        view = attention.softmax(-1) @ states
        return vectors, self.sentiment(self.combine(torch.cat([vectors, view], -1)).relu())


class PairScorer(nn.Module):
    """Scores each aspect with each expression, from both, their product and their distance."""

    def __init__(self) -> None:
        super().__init__()
        self.aspect = nn.Linear(_SIZE, 2 * _SIZE)
        self.expression = nn.Linear(_SIZE, 2 * _SIZE)
        self.product = nn.Linear(_SIZE, _SIZE)
        self.distance = nn.Embedding(2 * _FARTHEST + 2, _SIZE)
        self.output = nn.Linear(_SIZE, 1 + _SENTIMENT_OUTPUTS)
        nn.init.normal_(self.distance.weight, std=0.1)

    def forward(
        self, aspects: Tensor, expressions: Tensor, aspect_spans: Tensor, expression_spans: Tensor
    ) -> Tensor:
        """A link logit and sentiment logits for each pair."""
        aspect_term, aspect_factor = self.aspect(aspects)[:, :, None].split(_SIZE, -1)
        expression_term, expression_factor = self.expression(expressions)[:, None].split(_SIZE, -1)
        aspect_first, aspect_last = aspect_spans[:, :, None, 0], aspect_spans[:, :, None, 1]
        after = (expression_spans[:, None, :, 0] - aspect_last).clamp(0, _FARTHEST)
        before = (aspect_first - expression_spans[:, None, :, 1]).clamp(0, _FARTHEST)
        distance = (after - before + _FARTHEST + 1) * (aspect_first > 0)
        product = self.product(aspect_factor * expression_factor)
        logits: Tensor = self.output(
            (aspect_term + expression_term + product + self.distance(distance)).relu()
        )
        return logits


class StatementReader(nn.Module):
    """Tags the tokens of concrete statements, and gives each token its share of their meaning."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        # Added to each word of an answer in a column of dislikes, or of likes.
        self.columns = nn.Parameter(torch.zeros(2, hidden))
        self.inner = nn.Linear(hidden, 2 * _SIZE)
        self.output = nn.Linear(2 * _SIZE, _TAGS + VECTOR_SIZE)

    def in_column(self, words: Tensor, columns: Tensor) -> Tensor:
        """The word embeddings, marked with each text's column polarity."""
        marks = torch.stack([columns < 0, columns > 0], -1).to(words.dtype) @ self.columns
        return words + marks[:, None]

    def forward(self, states: Tensor, words: Tensor) -> list[Tensor]:
        """Tag logits and vectors. The words come in again, as sentiment training blurs them."""
        size = self.columns.shape[-1:]
        both = functional.layer_norm(states, size) + functional.layer_norm(words, size) / 2
        outputs: Tensor = self.output(self.inner(both).relu()).float()
        return list(outputs.split([_TAGS, VECTOR_SIZE], -1))


class JointNetwork(nn.Module):
    """A pretrained encoder with three heads for opinions and, maybe, one for statements.

    Without that one, it ignores column polarity, and its `tags` and `vectors` are empty.
    """

    continues_word: Tensor

    def __init__(self, encoder: PreTrainedModel, tokenizer: Tokenizer) -> None:
        super().__init__()
        hidden = encoder.config.hidden_size
        self.encoder = encoder
        self.dropout = nn.Dropout(0.1)
        self.span_scorer = SpanScorer(hidden)
        self.span_reader = SpanReader(hidden)
        self.pair_scorer = PairScorer()
        self.statement_reader: StatementReader | None = None
        continues_word = torch.zeros(encoder.config.vocab_size, dtype=torch.bool)
        continues_word[_later_pieces(tokenizer)] = True
        self.register_buffer("continues_word", continues_word, persistent=False)

    def with_statements(self) -> Self:
        """Give it a new head for statements."""
        self.statement_reader = StatementReader(self.encoder.config.hidden_size)
        return self

    def _encode(self, ids: Tensor, mask: Tensor | None, columns: Tensor | None) -> list[Tensor]:
        """Each token's state, tag logits and vector."""
        reader, words = self.statement_reader, self.encoder.get_input_embeddings()(ids)
        marked = reader.in_column(words, columns) if reader and columns is not None else words
        states = self.encoder(inputs_embeds=marked, attention_mask=mask).last_hidden_state
        states = self.dropout(states)
        return [states, *(reader(states, words) if reader else [states[..., :0]] * 2)]

    def _all_spans(self, ids: Tensor, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        positions = torch.arange(ids.shape[1], device=ids.device)
        widths = torch.arange(MAX_SPAN_TOKENS, device=ids.device)
        first = (positions[:, None] + 0 * widths).flatten()
        last = (positions[:, None] + widths).flatten()
        separator = positions[-1] if mask is None else mask.sum(1, keepdim=True) - 1
        inside = (first > 0) & (last < separator)
        last = torch.minimum(last, positions[-1])
        starts_word = ~self.continues_word[ids]
        following = torch.minimum(last + 1, positions[-1])
        whole_words = starts_word.index_select(1, first) & starts_word.index_select(1, following)
        return torch.stack([first, last], -1), inside & whole_words

    def forward(
        self,
        ids: Tensor,
        mask: Tensor | None,
        columns: Tensor | None,
        aspects: Tensor,
        expressions: Tensor | None,
        guessing: bool = True,
    ) -> Scores:
        """Score a batch. The candidates are the given spans and, if `guessing`, its own best."""
        states, tags, token_vectors = self._encode(ids, mask, columns)
        spans, possible = self._all_spans(ids, mask)
        span_logits = self.span_scorer(states, spans[:, 0], spans[:, 1]).float()
        ranked = span_logits.masked_fill(~possible[..., None], IMPOSSIBLE)
        # A short list may be all aspects, but a long passage never is, and pairs cost the square.
        guesses = torch.sym_min(4 + ids.shape[1] // 4, 7 + ids.shape[1] // 10) if guessing else 0

        def candidates(given: Tensor | None, logits: Tensor) -> tuple[Tensor, Tensor]:
            best = logits.amax(-1).topk(guesses, dim=1).indices
            if given is None:
                return spans[best], _rows(ranked, best)
            width = (given[..., 1] - given[..., 0]).clamp(max=MAX_SPAN_TOKENS - 1)
            own = _rows(span_logits, given[..., 0] * MAX_SPAN_TOKENS + width)
            return torch.cat([given, spans[best]], 1), torch.cat([own, _rows(ranked, best)], 1)

        aspects, aspect_logits = candidates(functional.pad(aspects, (0, 0, 1, 0)), ranked[..., :2])
        expressions, expression_logits = candidates(expressions, ranked[..., 2:])
        expression_kinds = expression_log_probabilities(expression_logits)
        vectors, sentiment = self.span_reader(states, mask, torch.cat([aspects, expressions], 1))
        counts = [aspects.shape[1], expressions.shape[1]]
        aspect_vectors, expression_vectors = vectors.split(counts, 1)
        aspect_sentiment, expression_sentiment = sentiment.split(counts, 1)
        pairs = self.pair_scorer(aspect_vectors, expression_vectors, aspects, expressions)
        # A link starts from how likely its spans are, so its head need only learn the pairing.
        # With `logsigmoid`, ONNX Runtime's last digit would depend on the place in the batch.
        judged = functional.pad(aspect_logits[:, 1:, :1], (0, 1)).log_softmax(-1)[..., :1]
        named = judged + expression_kinds[:, None, :, 1]
        prior = torch.cat([expression_kinds[:, None, :, 2], named], 1)
        # Sharing the reader carries strength learnt on aspects and sentences over to pairs.
        shared = (aspect_sentiment[:, :, None] + expression_sentiment[:, None]) / 2
        return Scores(
            spans=spans,
            possible=possible,
            span_logits=span_logits,
            aspects=aspects,
            expressions=expressions,
            aspect_logits=aspect_logits[..., :2],
            expression_log_probabilities=expression_kinds,
            aspect_sentiment=aspect_sentiment.float(),
            links=pairs[..., 0] + prior,
            pair_sentiment=(pairs[..., 1:] + shared).float(),
            tags=tags,
            vectors=token_vectors,
        )
