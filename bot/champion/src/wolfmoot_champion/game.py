"""What a seat knows and what it is asked, in terms that both front ends share."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

Role = Literal["werewolf", "seer", "doctor", "witch", "hunter", "medium", "possessed", "villager"]
Language = Literal["en", "zh"]
Floor = Literal["turn", "pack", "last_words", "open"]
Power = Literal["vote", "kill", "peek", "protect", "potion", "shoot"]
# Who really wrote an entry. The front end decides from the envelope, never from the text.
Source = Literal["host", "secret", "speech", "whisper", "pack"]

ROLES: tuple[Role, ...] = get_args(Role)
LANGUAGES: tuple[Language, ...] = get_args(Language)
FLOORS: tuple[Floor, ...] = get_args(Floor)
POWERS: tuple[Power, ...] = get_args(Power)

ABSTAIN = "abstain"
PASS = "pass"


@dataclass(frozen=True)
class Entry:
    """One line of the history. Only a player's words have an author."""

    day: int
    source: Source
    text: str
    author: str = ""
    recipient: str = ""
    is_fallback: bool = False


@dataclass(frozen=True)
class Ballot:
    day: int
    voter: str
    target: str


@dataclass(frozen=True)
class Situation:
    """Everything that one seat may know."""

    rules: str
    day: int
    name: str
    role: Role
    living: tuple[str, ...]
    language: Language = "en"
    teammates: tuple[str, ...] = ()
    # The role of each dead player, where the rules show it.
    dead: Mapping[str, str | None] = field(default_factory=dict)
    # What the seer or the medium has learnt: true for a wolf.
    visions: Mapping[str, bool] = field(default_factory=dict)
    ballots: tuple[Ballot, ...] = ()
    history: tuple[Entry, ...] = ()
    # The rules in the arena's words. A push call carries none.
    summary: tuple[str, ...] = ()


@dataclass(frozen=True)
class Talk:
    """A request to speak."""

    floor: Floor
    max_chars: int
    max_words: int | None = None
    may_pass: bool = False
    whisper_to: tuple[str, ...] = ()


@dataclass(frozen=True)
class Choice:
    """A request to pick one of the options, of which there is at least one."""

    power: Power
    options: tuple[str, ...]


Question = Talk | Choice


@dataclass(frozen=True)
class Answer:
    """An option, or a speech. An empty speech passes, and one with a recipient is a whisper."""

    text: str
    recipient: str = ""
    is_fallback: bool = False
