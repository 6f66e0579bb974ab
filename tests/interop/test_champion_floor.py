"""The champion in an open discussion, against an arena whose other players follow a script."""

import asyncio
import json
import time
from itertools import repeat

import pytest
from champion_rig import faulty_model, mock_model, tagged
from harness import completion
from wolfmoot_champion.api.play import Game
from wolfmoot_champion.brain import Brain, Panel
from wolfmoot_champion.model import Model
from wolfmoot_champion.prompts import Prompts
from wolfmoot_champion.transport import open_session


class Discussion:
    """A game of one open floor. Player1 answers the seat's first `replies` messages."""

    def __init__(self, replies=0, quota=5, seconds=60):
        self.replies, self.quota, self.closes = replies, quota, time.monotonic() + seconds
        self.moves, self.polls = [], 0

    async def call(self, _method, path, body=None):
        if path == "/api/act":
            assert time.monotonic() < self.closes
            self.moves.append(body)
        self.polls += path == "/api/observe"
        reply = {"day": 1, "kind": "speech", "from": "Player1", "text": "Why?", "private": False}
        due = {
            "type": "speak",
            "floor": "open",
            "may_whisper": True,
            "turn": len(self.moves),
            "chats_left": self.quota - len(self.moves),
            "deadline_in_ms": int(1000 * (self.closes - time.monotonic())),
        }
        view = {
            "status": "ended" if "end_talk" in self.types() else "in_game",
            "game_id": "g",
            "rules": "seven",
            "day": 1,
            "you": {"name": "Player0", "role": "villager"},
            "players": [{"name": f"Player{seat}", "alive": True} for seat in range(7)],
            "transcript": [reply] * min(self.replies, len(self.moves)),
            "action_required": due,
        }
        return json.dumps(view).encode()

    def types(self):
        return [move["type"] for move in self.moves]

    def hold(self, model, lull=0):
        async def play():
            async with open_session() as session:
                writer = Model(session, model.url, "writer")
                await Game(self, Brain(Prompts(), Panel(writer, writer, 1, 1), 90), lull).play({})

        asyncio.run(play())
        return self.types()


@pytest.mark.parametrize(
    ("discussion", "answers", "speeches"),
    [
        ({"replies": 0}, repeat("Hello."), 1),
        ({"replies": 1}, repeat("Hello."), 2),
        ({"replies": 9}, repeat("Hello."), 3),
        ({"replies": 9, "quota": 2}, repeat("Hello."), 2),
        ({"replies": 9}, iter(["Hello.", "pass"]), 1),
    ],
    ids=["silence", "one-reply", "endless-replies", "quota", "nothing-to-add"],
)
def test_it_answers_what_is_new_and_then_ends_its_talk(discussion, answers, speeches):
    with mock_model(lambda _: tagged(next(answers))) as model:
        assert Discussion(**discussion).hold(model) == ["speak"] * speeches + ["end_talk"]


def test_it_waits_out_a_lull_without_spinning():
    discussion, start = Discussion(), time.monotonic()
    with mock_model() as model:
        assert discussion.hold(model, lull=1) == ["speak", "end_talk"]
    assert time.monotonic() - start >= 1
    assert discussion.polls < 10


def test_a_slow_model_leaves_time_to_speak_and_end_the_talk():
    with faulty_model("slow") as model:
        assert Discussion(replies=9, seconds=3).hold(model, lull=60) == ["speak", "end_talk"]


def test_the_model_can_whisper():
    discussion = Discussion()
    with mock_model(lambda _: (200, [completion('<answer to="Player3">Psst.</answer>')])) as model:
        discussion.hold(model)
    assert discussion.moves[0] == {
        "type": "whisper",
        "target": "Player3",
        "text": "Psst.",
        "turn": 0,
    }
