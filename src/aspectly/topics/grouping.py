"""The default way from terms to topics: keep the given ones, find new ones, attach the rest."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from aspectly.topics.tally import Tally, commonest_first
from aspectly.topics.topics import OTHER, OVERALL, TermLists, Topics, topic_namer
from aspectly.vectors.clustering import clusters
from aspectly.vectors.words import unit, word_vectors

# The similarities were chosen on dev splits, with `python -m benchmarks.topics`.
_SAME_TOPIC = 0.33
_NAMES_THE_PRODUCT = 0.65
_NOT_NEW, _SURELY_NOT_NEW = 0.5, 0.75
_BELONGS = 0.35
_SIGNIFICANT_TERMS = 400
_ANCHORS = 250
_ANCHORS_FROM_FILE = 10
_MOST_TOPICS = 23
# A topic's least size: in reviews, and as a share of all terms' reviews.
_FIRST_TOPIC = 2, 0.004
_LATER_TOPIC = 5, 0.012
_LARGE_TERM = 10, 0.03
_PRODUCT_SHARE, _SUBJECT_SHARE = 0.01, 0.005
_RIVAL_SHARE, _MOST_IN_NAME = 2 / 3, 3
_PER_TYPO = 4
_CHUNK = 20_000


def product_keys(tally: Tally) -> list[str]:
    """Terms for the reviewed thing as a whole: known or judged as such, "this …", or a brand."""
    words, least = word_vectors(), _PRODUCT_SHARE * tally.reviews.total()
    # People say "this seller" and "this color" too.
    headings = words.topic_names - set(commonest_first(tally.reviews)[:2])
    products = [
        key
        for key, count in tally.reviews.items()
        if key in words.general_terms
        or (key not in words.topic_names and tally.is_judged_whole(key))
        or (count >= least and key in words.product_terms)
        or (count >= least and key not in headings and tally.is_pointed_at([key]))
        or (count >= least and not any(map(words.knows, key.split())) and tally.are_named([key]))
    ]
    brands = [brand.replace(" ", "") for brand in brand_keys(tally, products)]
    return products + [key for key in tally.reviews if _is_spelling_of(key, brands)]


def brand_keys(tally: Tally, products: Iterable[str]) -> list[str]:
    """Those of the product's terms that are proper names."""
    knows = word_vectors().knows
    return [
        key
        for key in products
        if tally.are_named([key]) or not (tally.is_foreign(key) or all(map(knows, key.split())))
    ]


def _is_spelling_of(key: str, brands: Sequence[str]) -> bool:
    """Such as "Acme Pay", "acmepay" and "Acmpay app"."""
    words = word_vectors()
    rest = [x for x in key.split() if x not in words.product_terms and x not in words.general_terms]
    edits = 0 if len(rest) == 1 and words.knows(rest[0]) else len("".join(rest)) // _PER_TYPO
    return bool(rest and extractOne("".join(rest), brands, scorer=OSA.distance, score_cutoff=edits))


class Grouping:
    """Terms, by key, on their way into topics."""

    def __init__(self, tally: Tally, given: TermLists | None) -> None:
        self._words, self._tally, self._given = word_vectors(), tally, given
        self._foreign = Counter({x: n for x, n in tally.reviews.items() if tally.is_foreign(x)})
        self.counts, self._spelling = tally.reviews - self._foreign, dict(tally.spelling)
        self._listed = {name: list(terms) for name, terms in (given or {}).items()}
        self.placed = Topics(self._listed).by_key
        for name, terms in self._listed.items():
            # A topic with no terms stands for its own name.
            if not (terms or name in (OVERALL, OTHER) or self._words.key(name) in self.placed):
                self.placed[self._words.key(name)] = name
                terms.append(name.lower())
        self._known, self._products = set(self.placed), set(product_keys(tally))
        self._from_file = {
            self._words.key(term)
            for terms in self._listed.values()
            for term in terms[:_ANCHORS_FROM_FILE]
        } - self._foreign.keys()
        self.order = commonest_first(self.counts)

    def unplaced(self, most: int | None = None) -> list[str]:
        """Which of the commonest terms have no topic yet."""
        return [key for key in self.order[:most] if key not in self.placed]

    def attach(self, similarity: float, spared: Container[str] = ()) -> None:
        """Give each term the topic of the nearest common term that has one.

        That does not depend on how topics are named or merged, so an edit moves nothing else.
        """
        while True:
            anchors = {*self.order[:_ANCHORS], *(self._from_file - self.counts.keys())}
            # A term that is merely near the product's name must not draw in others in turn.
            anchors -= {key for key in anchors if self.placed.get(key) == OVERALL} - self._products
            keys = sorted(key for key in anchors if self.placed.get(key, OTHER) != OTHER)
            waiting = len(self.unplaced(_ANCHORS))
            if keys:
                self._join_nearest(
                    keys, [x for x in self.unplaced() if x not in spared], similarity
                )
            if len(self.unplaced(_ANCHORS)) == waiting:
                return

    def _join_nearest(self, anchors: Sequence[str], unplaced: list[str], similarity: float) -> None:
        vectors = self._words.of_terms(anchors)
        is_overall = np.array([self.placed[key] == OVERALL for key in anchors])
        is_general = is_overall & [key in self._words.general_terms for key in anchors]
        for start in range(0, len(unplaced), _CHUNK):
            keys = unplaced[start : start + _CHUNK]
            scores = self._words.of_terms(keys) @ vectors.T
            # What goes to Overall is never ranked, so it takes a higher similarity.
            scores[is_overall & (scores < _NAMES_THE_PRODUCT)] = 0
            # "Process" says nothing, but "booking process" does.
            scores[np.ix_([" " in key for key in keys], is_general)] = 0
            for key, nearest, score in zip(keys, scores.argmax(1), scores.max(1), strict=True):
                if score >= similarity:
                    self.placed[key] = self.placed[anchors[nearest]]

    def set_overall_apart(self) -> None:
        """Place the product's names, and count subjects in place of the terms that issues take."""
        for key in self._products:
            self.placed.setdefault(key, OVERALL)
        subjects = self._tally.subjects
        for key, taken in self._tally.in_issues.items():
            if key in self.counts:
                self.counts[key] = max(1, self.counts[key] - taken)
        # A subject that is implied only now and then is more likely misread than real.
        least = _SUBJECT_SHARE * (self.counts.total() + subjects.total())
        for subject, count in subjects.items():
            key = self._words.key(subject)
            if count + self.counts[key] >= least or subject in self._tally.required:
                self.counts[key] += count
                if key in self._foreign or key not in self._spelling:
                    self._spelling[key] = subject
        self.order = commonest_first(self.counts)

    def _size(self, keys: Iterable[str]) -> int:
        return sum(self.counts[key] for key in keys)

    def discover(self) -> None:
        """Make topics of the large clusters among the common terms that have none."""
        keys = self.unplaced(_SIGNIFICANT_TERMS)
        found = clusters(self._words.of_terms(keys), "average", similarity=_SAME_TOPIC)
        groups = sorted(([keys[row] for row in rows] for rows in found), key=self._size)[::-1]
        total = self.counts.total()
        first, later = (max(least, share * total) for least, share in (_FIRST_TOPIC, _LATER_TOPIC))
        for rank, group in enumerate(groups):
            has_room = self._given is None and rank < _MOST_TOPICS
            is_tiny_corpus = total <= _MOST_TOPICS
            if self._tally.is_pointed_at(group) or self._tally.are_brands(group):
                self.placed |= dict.fromkeys(group, OVERALL)
            elif self._size(group) >= later or (
                has_room and (is_tiny_corpus or self._size(group) >= first)
            ):
                self.add_topic(group)

    def place_required(self) -> None:
        """Make a topic of each issue's subject that has none."""
        required = set(map(self._words.key, self._tally.required))
        for key in [key for key in self.unplaced() if key in required]:
            if key not in self.placed:
                self.add_topic([key])
                self.attach(_BELONGS)

    def place_foreign(self) -> None:
        """Put each term that is not English with the subject that it stands for."""
        for key, subject in self._tally.stands_for.items():
            if topic := self.placed.get(self._words.key(subject)):
                self.placed.setdefault(key, topic)
        self.counts |= self._foreign
        self.order = commonest_first(self.counts)

    def add_topic(self, keys: Sequence[str]) -> None:
        """Name it by a term that is common and central, and best of all a usual heading."""
        vectors = self._words.of_terms(keys)
        counts = np.array([self.counts[key] for key in keys], np.float32)
        is_heading = np.array([key in self._words.topic_names for key in keys])
        merit = np.log(counts) + 3 * vectors @ unit(counts @ vectors) + 1.2 * is_heading
        # If issues take every opinion on a term elsewhere, it would name a topic that has none.
        taken, subjects = self._tally.in_issues, set(map(self._words.key, self._tally.subjects))
        is_spent = np.array(
            [0 < self._tally.reviews[x] == taken[x] and x not in subjects for x in keys]
        )
        best, *rest = np.argsort(10 * is_spent - merit, kind="stable")
        named = [keys[best]]
        # "Straps" alone would take the blame for zippers, so name what is about as common too.
        is_rival = (counts >= _RIVAL_SHARE * counts[best]) & ~is_spent
        for key in (keys[row] for row in rest if is_rival[row]):
            if all(set(key.split()).isdisjoint(one.split()) for one in named):
                named.append(key)
        spelling = ", ".join(self._spelling[key] for key in named[:_MOST_IN_NAME])
        name = topic_namer(self._listed)(spelling[:1].upper() + spelling[1:])
        self.placed |= dict.fromkeys(keys, name)

    def topics(self) -> Topics:
        """The given topics in their order, then the new ones by size."""
        added: dict[str, list[str]] = {}
        sizes: Counter[str] = Counter()
        for key in self.order:
            if key in self.placed and key not in self._known:
                added.setdefault(self.placed[key], []).append(self._spelling[key])
                sizes[self.placed[key]] += self.counts[key]
        found = [name for name in commonest_first(sizes) if name not in self._listed]
        found = [name for name in found if name not in (OVERALL, OTHER)]
        names = dict.fromkeys([*self._listed, *found, OVERALL, OTHER])
        return Topics(
            {name: [*self._listed.get(name, ()), *added.get(name, ())] for name in names},
            left_over=[self._spelling[key] for key in self.unplaced()],
            new_topics=[] if self._given is None else found,
            new_terms={} if self._given is None else added,
            is_from_file=self._given is not None,
        )


def used_topics(tally: Tally, given: TermLists) -> TermLists:
    """The given topics, with only the terms that a corpus uses, and only names that it allows."""
    words = word_vectors()
    used = tally.reviews.keys() | set(map(words.key, tally.subjects))
    kept: dict[str, list[str]] = {}
    for name, terms in given.items():
        own = [term for term in terms or [name.lower()] if words.key(term) in used]
        unused = set(map(words.key, terms)) - used - words.topic_names
        named = map(words.key, (name, *name.split(", ")))
        if own and not unused.isdisjoint(named) and name not in (OVERALL, OTHER):
            name = own[0][:1].upper() + own[0][1:]
        if own:
            kept.setdefault(name, []).extend(own)
    return kept


def group_terms(tally: Tally, given: TermLists | None = None) -> Topics:
    """Topics for a corpus. Terms that `given` lists stay where they are."""
    grouping = Grouping(tally, given)
    grouping.set_overall_apart()
    # A term that many speak of needs a higher similarity to be taken for an old subject.
    least = max(_LARGE_TERM[0], _LARGE_TERM[1] * grouping.counts.total())
    grouping.attach(_SURELY_NOT_NEW)
    grouping.attach(_NOT_NEW, {key for key, count in grouping.counts.items() if count >= least})
    grouping.discover()
    grouping.attach(_BELONGS)
    grouping.place_required()
    grouping.place_foreign()
    return grouping.topics()
