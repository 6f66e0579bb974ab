"""Makes new speeches out of the written ones, for the teacher to label and the student to learn."""

from __future__ import annotations

import random
import re
from collections import defaultdict

from .speeches import NAME, NAMES, player

SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
LONGEST = 480


class Variations:
    def __init__(self, texts: list[str], rng: random.Random) -> None:
        self.rng = rng
        self.speeches = [SENTENCE_END.split(text) for text in texts]
        #: For each two words running, the rest of each sentence that has them.
        self.endings: dict[tuple[str, ...], list[list[str]]] = defaultdict(list)
        for sentence in (it.split() for speech in self.speeches for it in speech):
            for at in range(2, len(sentence)):
                self.endings[joint(sentence, at)].append(sentence[at:])

    def draw(self) -> str:
        """Joins runs of sentences from one to three speeches, and alters some of them."""
        sentences = []
        for _ in range(self.rng.choice((1, 2, 2, 3, 3))):
            speech = self.rng.choice(self.speeches)
            start = self.rng.randrange(len(speech))
            run = " ".join(map(self.spliced, speech[start : start + self.rng.randint(1, 4)]))
            sentences.append(self.renamed(run))
        return " ".join(sentences)[:LONGEST]

    def spliced(self, sentence: str) -> str:
        """Often ends a sentence as another does, from where the two have two words in common."""
        words = sentence.split()
        if len(words) < 4 or self.rng.random() < 0.6:
            return sentence
        at = self.rng.randrange(2, len(words))
        return " ".join(words[:at] + self.rng.choice(self.endings[joint(words, at)]))

    def renamed(self, text: str) -> str:
        """Shuffles the names, mostly among a few, so that runs speak of the same players."""
        others = self.rng.sample(NAMES[1:5], 4) + list(NAMES[5:])
        if self.rng.random() < 0.04:
            others[0] = NAMES[0]
        order = list(dict.fromkeys([0, *map(player, NAME.findall(text))]))
        return NAME.sub(lambda it: [NAMES[0], *others][order.index(player(it[0]))], text)


def joint(words: list[str], at: int) -> tuple[str, ...]:
    return tuple(NAME.sub("@", word).lower() for word in words[at - 2 : at])
