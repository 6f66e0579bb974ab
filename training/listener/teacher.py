"""The teacher: a pretrained encoder that is far too large to ship."""

from __future__ import annotations

from itertools import accumulate

from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from .head import PADDING, Batch, Head, Tokens
from .speeches import MENTION, NAME, player

PRETRAINED = "FacebookAI/roberta-base"
#: Names that are one token each and say nothing of gender. The first is the speaker's.
STAND_INS = ("Robin", "Alex", "Sam", "Jordan", "Taylor", "Casey", "Morgan", "Jamie")
#: The lowest layers stay as they were, which saves a sixth of the time.
FROZEN_LAYERS = 3


class Teacher(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(PRETRAINED)
        # Drawing dropout's random numbers would double the time on a CPU.
        self.encoder = AutoModel.from_pretrained(
            PRETRAINED,
            add_pooling_layer=False,
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
        )
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.encoder.layer[:FROZEN_LAYERS].requires_grad_(False)
        self.head = Head(self.encoder.config.hidden_size, width=256, pair_width=256)

    def tokens(self, text: str) -> Tokens:
        """Renames the players in order of mention, so that no name carries a meaning."""
        parts = MENTION.split(text)
        players = [player(mention) for mention in parts[1::2]]
        order = list(dict.fromkeys([0, *players]))
        for at, number in zip(range(1, len(parts), 2), players, strict=True):
            if NAME.fullmatch(parts[at]):
                parts[at] = STAND_INS[order.index(number)]
        parts[0] = f"{STAND_INS[0]}: {parts[0]}"
        encoded = self.tokenizer("".join(parts))
        starts = list(accumulate(map(len, parts)))[:-1:2]
        places = [encoded.char_to_token(start) for start in starts]
        return Tokens(encoded.input_ids, [1, *places], [0, *players])

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        is_word = batch.ids != PADDING
        ids = batch.ids.where(is_word, self.tokenizer.pad_token_id)
        scores: tuple[Tensor, Tensor, Tensor] = self.head(self.encoder(ids, is_word)[0], batch)
        return scores

    def learning_rates(self) -> list[tuple[list[nn.Parameter], float]]:
        return [(list(self.encoder.parameters()), 5e-5), (list(self.head.parameters()), 6e-4)]
