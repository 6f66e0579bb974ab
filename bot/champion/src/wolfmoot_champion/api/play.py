"""Playing one game through the JSON API."""

import asyncio
import logging
import time
from collections.abc import Mapping
from dataclasses import dataclass

from ..brain import Brain
from ..fallback import fallback
from ..game import Answer, Question, Talk
from .arena import Arena, RefusedError
from .view import Due, View, Waiting, read_sight

# Of each deadline, this much is kept for sending the move.
MARGIN_SHARE = 0.2
MIN_MARGIN_SECONDS = 1.0
# Open talk stops early, since the vote may have to fit in the same deadline.
OPEN_FLOOR_SHARE = 0.6
MAX_OPEN_SPEECHES = 3
# A poll returns at once while the floor is open, so waiting there has to be paced.
PACE_SECONDS = 0.5

log = logging.getLogger(__name__)


@dataclass
class OpenFloor:
    """The seat's progress through one day's open discussion."""

    day: int
    leave_at: float
    speeches: int = 0
    heard: int = 0
    spoke_at: float = 0


class Game:
    """`lull` is how long to wait for a reply on an open floor before leaving it."""

    def __init__(self, arena: Arena, brain: Brain, lull: float) -> None:
        self._arena = arena
        self._brain = brain
        self._lull = lull if brain.panel else 0
        self._floor: OpenFloor | None = None

    async def play(self, terms: Mapping[str, object]) -> View:
        """Queue on `terms`, and return the last view. With none, keep any place already held."""
        sight: View | Waiting = Waiting(status="idle")
        if not terms:
            held = read_sight(await self._arena.call("GET", "/api/observe?wait=0"))
            sight = sight if held.status == "ended" else held
        while True:
            if sight.status == "idle":
                await self._arena.call("POST", "/api/queue", {**terms, "auto_requeue": False})
            sight = read_sight(await self._arena.call("GET", "/api/observe"))
            if isinstance(sight, Waiting):
                continue
            if sight.status == "ended":
                return sight
            if due := sight.action_required:
                is_open = due.type == "speak" and due.floor == "open"
                await (self._use_floor if is_open else self._take_turn)(sight, due)

    async def _take_turn(self, view: View, due: Due) -> None:
        left = due.deadline_in_ms / 1000
        seconds = left - max(left * MARGIN_SHARE, MIN_MARGIN_SECONDS)
        question = view.question(due)
        answer = await self._brain.decide(view.situation(), question, seconds)
        await self._play(view, due, question, answer)

    async def _use_floor(self, view: View, due: Due) -> None:
        """Speak once, again whenever others have answered, and leave when they fall quiet."""
        now = time.monotonic()
        if not self._floor or self._floor.day != view.day:
            self._floor = OpenFloor(view.day, now + due.deadline_in_ms / 1000 * OPEN_FLOOR_SHARE)
        floor = self._floor
        may_go_on = floor.speeches < MAX_OPEN_SPEECHES and due.chats_left != 0
        if may_go_on and now < floor.leave_at:
            if floor.speeches == 0 or view.heard() > floor.heard:
                if await self._speak_freely(view, due, floor):
                    return
            elif (quiet_left := floor.spoke_at + self._lull - now) > 0:
                await asyncio.sleep(min(PACE_SECONDS, quiet_left, floor.leave_at - now))
                return
        if not await self._send(due, {"type": "end_talk"}):
            await asyncio.sleep(PACE_SECONDS)

    async def _speak_freely(self, view: View, due: Due, floor: OpenFloor) -> bool:
        """False if there is nothing more to say."""
        question = view.question(due, may_pass=floor.speeches > 0)
        seconds = floor.leave_at - time.monotonic()
        answer = await self._brain.decide(view.situation(), question, seconds)
        if not answer.text:
            return False
        await self._play(view, due, question, answer)
        floor.speeches += 1
        floor.heard, floor.spoke_at = view.heard(), time.monotonic()
        return True

    async def _play(self, view: View, due: Due, question: Question, answer: Answer) -> None:
        """The arena has checks of its own, such as blocked words, so keep a second move ready."""
        for move in (answer, fallback(view.situation(), question)):
            mark = {"fallback": True} if move.is_fallback else {}
            if await self._send(due, {**action(question, move), **mark}):
                log.info("Day %d, %s: %s", view.day, due.type, move.text)
                return
        await asyncio.sleep(PACE_SECONDS)

    async def _send(self, due: Due, move: Mapping[str, object]) -> bool:
        try:
            # With `turn`, sending a move again after a lost reply is harmless.
            await self._arena.call("POST", "/api/act", {**move, "turn": due.turn})
        except RefusedError as error:
            log.warning("%s", error)
            return False
        return True


def action(question: Question, answer: Answer) -> dict[str, str]:
    if not isinstance(question, Talk):
        return {"type": question.power, "target": answer.text}
    if answer.recipient:
        return {"type": "whisper", "target": answer.recipient, "text": answer.text}
    return {"type": "speak", "text": answer.text}
