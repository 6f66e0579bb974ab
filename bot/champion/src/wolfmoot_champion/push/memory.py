"""One game as told by the host's calls. A call's status and name say who is talking."""

import re
from collections import deque

from ..game import (
    ABSTAIN,
    PASS,
    Ballot,
    Choice,
    Entry,
    Language,
    Question,
    Role,
    Situation,
    Source,
    Talk,
)
from .wire import MAX_SPEECH_CHARS, SEATS, WORDING, BadCallError, Call, seats_in

# Several times what a game of the full 8 days sends.
MAX_ENTRIES = 1000
WOLF_VERDICT = re.compile("是狼人|wolf", re.IGNORECASE)
POISON_USED = re.compile("毒|poison", re.IGNORECASE)


class Memory:
    def __init__(self) -> None:
        self._name = ""
        self._role: Role = "villager"
        self._day = 0
        self._teammates: tuple[str, ...] = ()
        self._dead: dict[str, None] = {}
        self._visions: dict[str, bool] = {}
        self._potions = {"save", "poison"}
        self._ballots: deque[Ballot] = deque(maxlen=MAX_ENTRIES)
        self._history: deque[Entry] = deque(maxlen=MAX_ENTRIES)

    @property
    def language(self) -> Language:
        """The name of a seat gives away the language of its game."""
        return "zh" if self._name.endswith("号") else "en"

    def perceive(self, call: Call) -> None:
        """News that this game does not have is ignored."""
        self._follow(call)
        name, message = call.name or "", call.message or ""
        match call.status:
            case "start":
                self._name, self._teammates = name, seats_in(message)
            case "night":
                self._note("host", f"Night {self._day} falls.")
            case "discuss" | "wolf_speech" if name:
                source: Source = "speech" if call.status == "discuss" else "pack"
                self._history.append(Entry(self._day, source, message, name))
            case "skill_result":
                self._learn(name, message)
            case "night_info":
                self._dead |= dict.fromkeys(seats_in(message))
                self._note("host", message)
            case "vote" if seats_in(name):
                # Only the seat is kept, in case a host passes on the voter's own words.
                voter, target = seats_in(name)[0], (*seats_in(message), ABSTAIN)[0]
                self._ballots.append(Ballot(self._day, voter, target))
                self._note("host", f"{voter} votes: {target}.")
            case "vote_result":
                out = seats_in(name)[:1]
                self._dead |= dict.fromkeys(out)
                self._note("host", f"{out[0]} is voted out." if out else "Nobody is voted out.")

    def pose(self, call: Call) -> tuple[Situation, Question]:
        """Works from the call alone if need be, as after a restart in the middle of a game."""
        self._follow(call)
        self._name = self._name or call.name or ""
        situation = Situation(
            rules="witch",
            day=self._day,
            name=self._name,
            role=self._role,
            living=self._living(),
            language=self.language,
            teammates=self._teammates,
            dead=dict(self._dead),
            visions=dict(self._visions),
            ballots=tuple(self._ballots),
            history=tuple(self._history),
        )
        return situation, self._question(call)

    def _question(self, call: Call) -> Question:
        named = seats_in(call.message)
        others = tuple(name for name in self._living() if name != self._name)
        match call.status, self._role:
            case "discuss", _:
                return Talk("last_words" if call.message else "turn", MAX_SPEECH_CHARS)
            case "wolf_speech", "werewolf":
                return Talk("pack", MAX_SPEECH_CHARS)
            case "vote", _:
                return Choice("vote", (*(named or others), ABSTAIN))
            case "skill", "werewolf" if named or others:
                return Choice("kill", named or others)
            case "skill", "seer" if named or others:
                return Choice("peek", named or others)
            case "skill", "witch":
                saves = [f"save {victim}" for victim in named[:1] if "save" in self._potions]
                poisons = [f"poison {name}" for name in others if "poison" in self._potions]
                return Choice("potion", (*saves, *poisons, PASS))
        raise BadCallError(f"a {self._role} cannot be asked for {call.status!r}")

    def _learn(self, target: str, message: str) -> None:
        seats = seats_in(f"{target} {message}")
        if not seats:
            return
        if self._role == "werewolf":
            message = f"The pack goes for {seats[0]}."
        elif self._role == "seer":
            self._visions[seats[0]] = WOLF_VERDICT.search(message) is not None
        elif self._role == "witch":
            self._potions.discard("poison" if POISON_USED.search(message) else "save")
        self._note("secret", message)

    def _follow(self, call: Call) -> None:
        if call.role:
            self._role = "werewolf" if call.role == "wolf" else call.role
        if call.round is not None:
            self._day = call.round

    def _living(self) -> tuple[str, ...]:
        names = (WORDING[self.language].seat.format(seat) for seat in SEATS)
        return tuple(name for name in names if name not in self._dead)

    def _note(self, source: Source, text: str) -> None:
        self._history.append(Entry(self._day, source, text))
