"""The layers that teacher and student share, from the tokens' vectors to the facts' scores."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from .speeches import NAMES, OF_A_PAIR, OF_A_PLAYER, ROLES

#: The score of what cannot be so, such as a stance on a player who is not mentioned.
NEVER = -30.0
#: Distances beyond these, in tokens and in mentions, all look the same.
FAR_TOKENS, FAR_MENTIONS = 48, 6
PADDING = -1


class Tokens(NamedTuple):
    """One speech. Its first token opens it, and counts as a mention of the speaker."""

    ids: list[int]
    #: For each mention of a player, its token's place and the player's number.
    places: list[int]
    players: list[int]


class Batch(NamedTuple):
    """The fields of `Tokens` for several speeches, filled up with `PADDING`."""

    ids: Tensor
    places: Tensor
    players: Tensor

    @classmethod
    def of(cls, speeches: list[Tokens]) -> Batch:
        fields = ([torch.tensor(row) for row in field] for field in zip(*speeches, strict=True))
        return cls(*(pad_sequence(it, batch_first=True, padding_value=PADDING) for it in fields))


class Head(nn.Module):
    """Scores the speaker's claims, each mention of a player, and each pair of mentions."""

    def __init__(self, given: int, width: int = 128, heads: int = 4, pair_width: int = 64) -> None:
        super().__init__()
        self.heads = heads
        self.narrow = nn.Linear(given, width)
        self.query = nn.Linear(given, width)
        self.own = nn.Linear(given, width)
        self.token_distance = nn.Embedding(2 * FAR_TOKENS + 1, heads)
        self.with_context = nn.Linear(2 * width, width)
        self.with_other_mentions = nn.Linear(2 * width, width)
        self.subject = nn.Linear(width, pair_width)
        self.object = nn.Linear(width, pair_width)
        self.mention_distance = nn.Embedding(2 * FAR_MENTIONS + 1, pair_width)
        self.claims = nn.Linear(width, len(ROLES))
        self.of_a_player = nn.Linear(width, len(OF_A_PLAYER))
        self.of_a_pair = nn.Linear(pair_width, len(OF_A_PAIR))
        with torch.no_grad():
            distance = torch.arange(-FAR_TOKENS, FAR_TOKENS + 1).abs()[:, None]
            self.token_distance.weight.copy_(-distance / 3.0 ** torch.arange(1, heads + 1))
            self.mention_distance.weight.mul_(0.2)
            for scores in (self.claims, self.of_a_player, self.of_a_pair):
                scores.bias.fill_(-4)

    def forward(self, states: Tensor, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        is_padding, places = batch.ids == PADDING, batch.places.clamp(min=0)
        words = self.narrow(states)
        claims = self.claims(words.relu()).masked_fill(is_padding[..., None], NEVER).amax(1)

        named = states.gather(1, places[..., None].expand(-1, -1, states.shape[2]))
        context = self.attend(self.query(named), places, words, is_padding)
        mentions = self.with_context(torch.cat([self.own(named), context], 2)).relu()
        is_same = batch.players[:, :, None] == batch.players[:, None, :]
        same_player = (mentions[:, None] * is_same[..., None]).amax(2)
        mentions = mentions + self.with_other_mentions(torch.cat([mentions, same_player], 2)).relu()

        order = torch.arange(places.shape[1])
        apart = (order - order[:, None]).clamp(-FAR_MENTIONS, FAR_MENTIONS) + FAR_MENTIONS
        pairs = self.subject(mentions)[:, :, None] + self.object(mentions)[:, None]
        pairs = (pairs + self.mention_distance(apart)).relu()
        return claims, self.of_a_player(mentions), self.of_a_pair(pairs)

    def attend(self, queries: Tensor, places: Tensor, words: Tensor, is_padding: Tensor) -> Tensor:
        """Lets each mention gather the words that are about it, such as a later "hang her"."""
        apart = torch.arange(words.shape[1]) - places[..., None]
        bias = self.token_distance(apart.clamp(-FAR_TOKENS, FAR_TOKENS) + FAR_TOKENS)
        bias = bias.permute(0, 3, 1, 2).masked_fill(is_padding[:, None, None], NEVER)
        size = self.narrow.out_features // self.heads
        queries, words = (
            it.reshape(it.shape[0], -1, self.heads, size).transpose(1, 2) for it in (queries, words)
        )
        weights = (queries @ words.transpose(2, 3) / size**0.5 + bias).softmax(3)
        return (weights @ words).transpose(1, 2).flatten(2)


def pool(scores: tuple[Tensor, Tensor, Tensor], players: Tensor) -> Tensor:
    """Gives each of `speeches.FACTS` the best score among the mentions of its players."""
    claims, of_mentions, of_pairs = (it.float() for it in scores)
    is_other = players[:, None, :] != torch.arange(len(NAMES))[:, None]
    of_players = of_mentions[:, None].masked_fill(is_other[..., None], NEVER).amax(2)
    of_pairs = of_pairs[:, None].masked_fill(is_other[..., None, None], NEVER).amax(2)
    of_pairs = of_pairs[:, :, None].masked_fill(is_other[:, None, ..., None], NEVER).amax(3)
    return torch.cat([claims, of_players.flatten(1), of_pairs.flatten(1)], 1)
