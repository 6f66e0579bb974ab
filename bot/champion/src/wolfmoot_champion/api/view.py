"""The arena's view of a game, and its translation for the brain."""

from typing import Annotated, Literal

from pydantic import BaseModel, Discriminator, Field, TypeAdapter, ValidationError

from ..errors import ChampionError, first_problem
from ..game import Ballot, Choice, Entry, Floor, Power, Question, Role, Situation, Talk


class You(BaseModel):
    name: str
    role: Role
    teammates: tuple[str, ...] = ()


class Player(BaseModel):
    name: str
    alive: bool
    role: str | None = None


class Line(BaseModel):
    day: int
    phase: str = ""
    kind: str
    text: str
    private: bool
    author: str = Field(default="", alias="from")
    target: str = ""
    is_wolf: bool | None = None

    def ballot(self) -> Ballot:
        # Ballots that are shown at night are those of the day before.
        return Ballot(self.day - (self.phase == "night"), self.author, self.target)

    def entry(self) -> Entry:
        # A ballot has an author, but the host words it. Any other authored line is a player's.
        if self.kind == "vote" or not self.author:
            return Entry(self.day, "secret" if self.private else "host", self.text)
        if not self.private:
            return Entry(self.day, "speech", self.text, self.author)
        if self.target:
            return Entry(self.day, "whisper", self.text, self.author, self.target)
        return Entry(self.day, "pack", self.text, self.author)


class Due(BaseModel):
    type: Literal["speak"] | Power
    turn: int
    deadline_in_ms: int
    options: tuple[str, ...] = ()
    floor: Floor = "turn"
    max_chars: int = 420
    max_words: int | None = None
    chats_left: int | None = None
    may_whisper: bool = False


class View(BaseModel):
    status: Literal["in_game", "ended"]
    game_id: str
    rules: str
    summary: tuple[str, ...] = ()
    day: int
    you: You
    players: list[Player]
    transcript: list[Line]
    winner: str | None = None
    action_required: Due | None = None

    def situation(self) -> Situation:
        lines = self.transcript
        return Situation(
            rules=self.rules,
            summary=self.summary,
            day=self.day,
            name=self.you.name,
            role=self.you.role,
            teammates=self.you.teammates,
            living=tuple(player.name for player in self.players if player.alive),
            dead={player.name: player.role for player in self.players if not player.alive},
            visions={line.target: line.is_wolf for line in lines if line.is_wolf is not None},
            ballots=tuple(line.ballot() for line in lines if line.kind == "vote"),
            history=tuple(line.entry() for line in lines),
        )

    def question(self, due: Due, *, may_pass: bool = False) -> Question:
        if due.type != "speak":
            return Choice(due.type, due.options)
        others = tuple(p.name for p in self.players if p.alive and p.name != self.you.name)
        whisper_to = others if due.may_whisper else ()
        return Talk(due.floor, due.max_chars, due.max_words, may_pass, whisper_to)

    def heard(self) -> int:
        """How many times the other players have spoken."""
        authors = (line.entry().author for line in self.transcript)
        return sum(author not in ("", self.you.name) for author in authors)


class Waiting(BaseModel):
    status: Literal["idle", "queued"]


SIGHT: TypeAdapter[View | Waiting] = TypeAdapter(Annotated[View | Waiting, Discriminator("status")])


def read_sight(body: bytes) -> View | Waiting:
    try:
        return SIGHT.validate_json(body)
    except ValidationError as error:
        raise ChampionError(f"cannot read the arena's view: {first_problem(error)}") from error
