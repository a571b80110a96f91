"""Practice at unknown words, for a tagger that reads characters.

Hiding a word is not enough, since the network learns to recognise it by its spelling. So a disguised word
also takes the beginning of another word. What is left is what an unseen word would offer: its place in the
sentence, its shape and its ending.
"""

from collections.abc import Sequence

import torch

from helpers.tagger.encoding import Encoded
from helpers.tagger.vocabulary import UNKNOWN

LONGEST_ENDING = 3  # characters


def disguised(sentences: Sequence[Encoded], rate: float) -> list[Encoded]:
    """Copies of a batch's sentences, with about that share of their tokens disguised."""
    copies = [each._replace(words=list(each.words), spellings=list(each.spellings)) for each in sentences]
    places = [(copy, position) for copy in copies for position in range(len(copy.words))]
    spellings = [spelt for each in sentences for spelt in each.spellings]
    chosen = (torch.rand(len(places)) < rate).nonzero().flatten().tolist()
    donors = torch.randint(len(places), [len(chosen)]).tolist()
    endings = torch.randint(1, LONGEST_ENDING + 1, [len(chosen)]).tolist()
    for place, donor, kept in zip(chosen, donors, endings, strict=True):
        copy, position = places[place]
        copy.words[position] = UNKNOWN
        if spellings:
            copy.spellings[position] = spellings[donor][:-1] + spellings[place][-kept:]
    return copies
