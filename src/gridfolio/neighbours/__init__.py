"""Which projects are near, share a station or sound alike, found without visiting all pairs."""

from gridfolio.neighbours.groups import Groups, Pairs, shared
from gridfolio.neighbours.sphere import Sites
from gridfolio.neighbours.words import name_vectors, telling_words, words

__all__ = ["Groups", "Pairs", "Sites", "name_vectors", "shared", "telling_words", "words"]
