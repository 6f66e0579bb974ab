"""The student, which is the network that ships. `listen/tokens.rs` splits text as it does."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Iterator

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from .head import Batch, Head, Tokens
from .speeches import NAME, player

#: Its word vectors start from this model's, so that it can place words that no speech has.
PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
VOCABULARY_SIZE = 17_000
WORD_WIDTH, STATE_WIDTH = 128, 112

#: A name becomes one of the last four: the speaker's, the one named last, an earlier or a new one.
PLACEHOLDERS = ("<start>", "<unknown>", "<speaker>", "<same>", "<earlier>", "<new>")
FIRST_PERSON = ("i", "me", "my", "myself")
WORD = re.compile(r"[^\W_]+|\S")
PLAIN_MARKS = str.maketrans("\u2018\u2019\u201c\u201d\u2013", "''\"\"\u2014")


def words(text: str) -> list[str]:
    return WORD.findall(text.lower().translate(PLAIN_MARKS))


def pieces(word: str, known: Container[str]) -> Iterator[str]:
    """Splits a word into the longest known pieces. All but the first begin with `##`."""
    prefix = ""
    while word:
        end = next((end for end in range(len(word), 0, -1) if prefix + word[:end] in known), 0)
        if not end:
            yield "<unknown>"
            return
        yield prefix + word[:end]
        prefix, word = "##", word[end:]


class Student(nn.Module):
    def __init__(self, texts: list[str]) -> None:
        """Knows the word pieces of `texts`, and then the commonest others."""
        super().__init__()
        ranks = AutoTokenizer.from_pretrained(PRETRAINED).get_vocab()
        used = Counter(word for text in texts for word in words(NAME.sub(" ", text)))
        seen = {piece for word in used for piece in pieces(word, ranks)}
        usable = (it for it in ranks if it in seen or re.fullmatch(r"(##)?[a-z]+|[ -~]", it))
        kept = sorted(usable, key=lambda it: (it not in seen, len(it.lstrip("#")) > 2, ranks[it]))
        kept = kept[: VOCABULARY_SIZE - len(PLACEHOLDERS)]
        self.vocabulary = {piece: at for at, piece in enumerate([*PLACEHOLDERS, *kept])}

        vectors = AutoModel.from_pretrained(PRETRAINED).get_input_embeddings().weight.detach()
        vectors = vectors[[ranks[piece] for piece in kept]]
        vectors = (vectors - vectors.mean(0)) / vectors.std()
        self.pretrained = torch.cat([torch.randn(len(PLACEHOLDERS), vectors.shape[1]), vectors])
        self.projection = nn.Linear(vectors.shape[1], WORD_WIDTH, bias=False)
        self.corrections = nn.Embedding(len(self.vocabulary), WORD_WIDTH)
        nn.init.zeros_(self.corrections.weight)
        self.layers = nn.ModuleList(
            nn.LSTM(given, STATE_WIDTH, batch_first=True, bidirectional=True)
            for given in (WORD_WIDTH, 2 * STATE_WIDTH)
        )
        self.head = Head(2 * STATE_WIDTH)

    def tokens(self, text: str) -> Tokens:
        tokens = Tokens([self.vocabulary["<start>"]], [0], [0])
        for at, part in enumerate(NAME.split(text)):
            for word in [placeholder(player(part), tokens.players)] if at % 2 else words(part):
                if at % 2 or word in FIRST_PERSON:
                    tokens.places.append(len(tokens.ids))
                    tokens.players.append(player(part) if at % 2 else 0)
                tokens.ids.extend(self.vocabulary[it] for it in pieces(word, self.vocabulary))
        return tokens

    def word_vectors(self, ids: Tensor) -> Tensor:
        vectors: Tensor = self.projection(self.pretrained[ids]) + self.corrections(ids)
        return vectors

    def read(self, vectors: Tensor, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        first = self.layers[0](self.thinned(vectors))[0]
        states = first + self.layers[1](self.thinned(first))[0]
        scores: tuple[Tensor, Tensor, Tensor] = self.head(self.thinned(states), batch)
        return scores

    def thinned(self, values: Tensor) -> Tensor:
        """Dropout with one draw for all the tokens of a speech, which is far cheaper."""
        if not self.training:
            return values
        return values * nn.functional.dropout(torch.ones_like(values[:, :1]), 0.15)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        return self.read(self.word_vectors(batch.ids.clamp(min=0)), batch)

    def learning_rates(self) -> list[tuple[list[nn.Parameter], float]]:
        return [(list(self.parameters()), 3e-3)]


def placeholder(named: int, mentioned: list[int]) -> str:
    others = [number for number in mentioned if number]
    if not named:
        return "<speaker>"
    return "<same>" if others[-1:] == [named] else "<earlier>" if named in others else "<new>"
