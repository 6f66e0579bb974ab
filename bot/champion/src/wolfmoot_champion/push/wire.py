"""The push protocol's messages, and its words in each language."""

import re
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from ..game import Language

SEATS = range(1, 7)
MAX_SPEECH_CHARS = 240
MAX_MESSAGE_CHARS = 4096
MAX_NAME_CHARS = 64
SEAT_NAME = re.compile(r"[1-6]号|No\.[1-6]")


class Call(BaseModel):
    """The body of a perceive or an interact. Any field may be null."""

    status: str | None = Field(default=None, max_length=MAX_NAME_CHARS)
    role: Literal["wolf", "seer", "witch", "villager"] | None = None
    round: int | None = None
    name: str | None = Field(default=None, max_length=MAX_NAME_CHARS)
    message: str | None = Field(default=None, max_length=MAX_MESSAGE_CHARS)


class BadCallError(Exception):
    """A call that the protocol does not have."""


@dataclass(frozen=True)
class Wording:
    seat: str
    save: str
    poison: str
    no_potion: str
    abstain: str


WORDING: dict[Language, Wording] = {
    "zh": Wording("{}号", "救{}", "毒{}", "不使用", "弃票"),
    "en": Wording("No.{}", "Save {}", "Poison {}", "Do Not Use", "abstain"),
}


def seats_in(text: str | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(SEAT_NAME.findall(text or "")))


def success(result: str | None = None, target: str | None = None) -> dict[str, object]:
    return {"success": True, "result": result, "skillTargetPlayer": target, "errMsg": None}


def failure(reason: str) -> dict[str, object]:
    return {"success": False, "result": None, "skillTargetPlayer": None, "errMsg": reason}
