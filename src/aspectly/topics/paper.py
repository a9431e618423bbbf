"""Topics as the phrase paper makes them, with vectors that are trained on the corpus."""

import math
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np
from gensim.parsing.preprocessing import STOPWORDS

from aspectly.topics.corpus_vectors import train_vectors
from aspectly.topics.grouping import Grouping
from aspectly.topics.tally import Tally, commonest_first
from aspectly.topics.topics import OTHER, Topics
from aspectly.vectors.clustering import Linkage, clusters
from aspectly.vectors.words import Vectors, unit, word_vectors, words_of

# The paper gives none of these. They were chosen on dev splits.
RANK_POWER = -1.0
FEWEST_USES = 3
SIGNIFICANT_TERMS = 60
CLUSTERS = 12
ATTACHING = 0.3
_SHORTEST_WORD = 3


class PaperCorpus:
    """A corpus's cleaned words, with their counts and vectors."""

    def __init__(self, texts: Iterable[str]) -> None:
        key = word_vectors().key
        documents = sorted(
            [
                sys.intern(key(word))
                for word in words_of(text)
                if len(word) >= _SHORTEST_WORD and word.isalpha() and word not in STOPWORDS
            ]
            for text in texts
        )
        self._size = len(documents)
        self._uses = Counter(word for words in documents for word in words)
        self._documents = Counter(word for words in documents for word in set(words))
        self.vectors = train_vectors(documents)

    def tf_idf_r(self) -> dict[str, float]:
        """Equations 2 to 4."""
        total, scores = self._uses.total(), {}
        for rank, word in enumerate(commonest_first(self._uses), start=1):
            holding = self._documents[word]
            frequency = -math.log(self._uses[word] / total)
            rarity = math.log((self._size - holding + 0.5) / (holding + 0.5))
            scores[word] = frequency * rarity * rank**RANK_POWER
        return scores

    def significant(self, terms: Counter[str], most: int = SIGNIFICANT_TERMS) -> list[str]:
        """The single words among the terms that score highest, of those in use."""
        scores = self.tf_idf_r()
        used = [key for key, count in terms.items() if count >= FEWEST_USES and key in self.vectors]
        return sorted(used, key=lambda key: (-scores[key], key))[:most]

    def of(self, words: Sequence[str]) -> Vectors:
        """The words' vectors, as rows."""
        return np.array([self.vectors[word] for word in words], np.float32)

    def clusters(
        self,
        terms: Counter[str],
        linkage: Linkage,
        count: int = CLUSTERS,
        most: int = SIGNIFICANT_TERMS,
    ) -> list[list[str]]:
        """At `most` so many significant terms, in `count` groups."""
        keys = self.significant(terms, most)
        found = clusters(self.of(keys), linkage, count=count)
        return [[keys[row] for row in rows] for rows in found]

    def categories(
        self,
        terms: Counter[str],
        linkage: Linkage,
        count: int = CLUSTERS,
        most: int = SIGNIFICANT_TERMS,
    ) -> list[list[str]]:
        """The clusters, joined by compounds of their head nouns, and by terms that are near."""
        groups = self.clusters(terms, linkage, count, most)
        # The mean of unit vectors gives the average similarity in one product.
        means = np.array([self.of(group).mean(0) for group in groups])
        placed = {key: index for index, group in enumerate(groups) for key in group}
        for key in commonest_first(terms) if groups else ():
            head = key.rpartition(" ")[2]
            if head in placed and head != key:
                groups[placed[head]].append(key)
            elif key not in placed and head in self.vectors:
                similarities = means @ self.vectors[head]
                if similarities.max() >= ATTACHING:
                    groups[similarities.argmax()].append(key)
        return groups


def cluster_effectiveness(groups: Iterable[Vectors]) -> float:
    """Equation 9, on similarities, so lower is better. A lone term has an inner similarity of 1."""

    def inner(group: Vectors) -> float:
        pairs = len(group) * (len(group) - 1)
        return float(((group @ group.T).sum() - len(group)) / pairs) if pairs else 1.0

    described = [(unit(group.mean(0)), inner(group)) for group in groups]
    return min(float(a @ b) / (a_in + b_in) for (a, a_in), (b, b_in) in combinations(described, 2))


def paper_topics(tally: Tally, texts: Iterable[str], linkage: Linkage) -> Topics:
    """The paper's categories, named and with the product set apart as in the default."""
    grouping = Grouping(tally, None)
    grouping.set_overall_apart()
    terms = Counter({key: grouping.counts[key] for key in grouping.unplaced()})
    for group in PaperCorpus(texts).categories(terms, linkage):
        grouping.add_topic(group)
    grouping.placed |= dict.fromkeys(grouping.unplaced(), OTHER)
    return grouping.topics()
