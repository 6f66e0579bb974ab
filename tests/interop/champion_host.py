"""A small host for `witch` that calls one push endpoint, and plays the other seats at random.

It sends the protocol's messages in order, and fails on any answer that is not legal.
"""

import json
import random
from collections import Counter
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

OPENER = build_opener(ProxyHandler({}))
WORDS = {
    "seat": ("{}号", "No.{}"),
    "victim": ("{}", "{} was killed"),
    "no victim": ("无", "No information"),
    "save": ("救{}", "Save {}"),
    "poison": ("毒{}", "Poison {}"),
    "no potion": ("不使用", "Do Not Use"),
    "saved": ("女巫救了{}", "Witch saved {}"),
    "poisoned": ("女巫毒了{}", "Witch poisoned {}"),
    "wolf": ("{}是狼人", "{} is a werewolf"),
    "good": ("{}是好人", "{} is good"),
    "died": ("昨晚{}死亡", "{} died last night"),
    "peace": ("昨晚是平安夜", "Peaceful night"),
    "last words": ("你已经出局\uff0c请发表最后的遗言", "You are out. Give your last words"),
    "speech": ("我是好人。", "I am a villager."),
    "village": ("好人阵营胜利", "Villagers win"),
    "wolves": ("狼人阵营胜利", "Werewolves win"),
    "draw": ("平局", "Draw"),
}


def post(url, route, body, bearer=None, timeout=10):
    """Return the status and the decoded reply."""
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    headers = {"Authorization": f"Bearer {bearer}"} if bearer else {}
    try:
        response = OPENER.open(Request(f"{url}/agent/{route}", data, headers), timeout=timeout)
    except HTTPError as error:
        response = error
    with response:
        return response.status, json.load(response)


class Seat:
    """The endpoint, seen from its host."""

    def __init__(self, url, role):
        self.url, self.role, self.round = url, role, 0

    def call(self, route, status, name, message, timeout=10):
        body = {"status": status, "role": self.role, "round": self.round}
        code, reply = post(
            self.url, route, body | {"name": name, "message": message}, timeout=timeout
        )
        assert (code, reply["success"]) == (200, True), reply
        return reply

    def tell(self, status, name=None, message=None):
        self.call("perceive", status, name, message)

    def ask(self, status, name, message=None, timeout=10):
        return self.call("interact", status, name, message, timeout)


class Table:
    """One game. `moves` lists what the endpoint answered, as (status, result)."""

    def __init__(self, url, role, language, seed):
        self.random, self.language = random.Random(seed), language
        self.living = [self.word("seat", number) for number in range(1, 7)]
        deal = ["wolf", "wolf", "seer", "witch", "villager", "villager"]
        self.roles = dict(zip(self.living, self.random.sample(deal, 6)))
        self.name = self.holders(role)[0]
        self.seat, self.potions, self.moves = Seat(url, role), {"save", "poison"}, []

    def word(self, key, *values):
        return WORDS[key][self.language == "en"].format(*values)

    def holders(self, role):
        return [name for name in self.living if self.roles[name] == role]

    def tell(self, audience, status, name=None, message=None):
        if self.name in audience:
            self.seat.tell(status, name, message)

    def ask(self, status, message):
        reply = self.seat.ask(status, self.name, message)
        self.moves.append((status, reply["result"]))
        return reply

    def speak(self, name, status, audience, cue=None):
        speech = self.ask(status, cue)["result"] if name == self.name else self.word("speech")
        assert 0 < len(speech) <= 240
        assert speech.isascii() == (self.language == "en")
        self.tell(audience, status, name, speech)

    def choose(self, name, status, options):
        if name != self.name:
            return self.random.choice(options)
        reply = self.ask(status, ",".join(options))
        choice = reply["result" if status == "vote" else "skillTargetPlayer"]
        assert choice in options
        return choice

    def others(self, name):
        return [other for other in self.living if other != name]

    def outcome(self):
        wolves = len(self.holders("wolf"))
        return "village" if not wolves else "wolves" if 2 * wolves >= len(self.living) else None

    def play(self):
        assert post(self.seat.url, "init", {})[1]["success"]
        partner = [name for name in self.holders("wolf") if name != self.name]
        self.seat.tell("start", self.name, partner[0] if self.seat.role == "wolf" else None)
        while not self.outcome() and self.seat.round < 8:
            self.seat.round += 1
            self.night()
            if not self.outcome():
                self.day()
        self.seat.tell("result", None, self.word(self.outcome() or "draw"))
        return self.moves

    def night(self):
        self.tell(self.living, "night")
        dead = {self.hunt()}
        for witch in self.holders("witch"):
            dead = self.brew(witch, *dead)
        for seer in self.holders("seer"):
            seen = self.choose(seer, "skill", self.others(seer))
            verdict = self.word("wolf" if self.roles[seen] == "wolf" else "good", seen)
            self.tell([seer], "skill_result", seen, verdict)
        news = self.word("died", ",".join(sorted(dead))) if dead else self.word("peace")
        self.tell(self.living, "night_info", None, news)
        self.remove(sorted(dead), with_last_words=self.seat.round == 1)

    def hunt(self):
        pack = self.holders("wolf")
        self.random.shuffle(pack)
        if len(pack) == 2:
            self.tell(pack, "wolf_speech")
            self.speak(pack[0], "wolf_speech", pack[1:])
            self.speak(pack[1], "wolf_speech", pack[:1])
        victims = [self.choose(wolf, "skill", self.living) for wolf in pack]
        self.tell(pack, "skill_result", victims[0])
        return victims[0]

    def brew(self, witch, victim):
        """Return who dies tonight."""
        if witch != self.name:
            return {victim}
        news = self.word("victim", victim) if "save" in self.potions else self.word("no victim")
        reply = self.ask("skill", news)
        target = reply["skillTargetPlayer"]
        if reply["result"] == self.word("no potion"):
            assert target is None
            return {victim}
        potion = "save" if reply["result"] == self.word("save", victim) else "poison"
        assert reply["result"] == self.word(potion, target)
        assert target in ([victim] if potion == "save" else self.others(witch))
        self.potions.remove(potion)
        used = self.word("saved" if potion == "save" else "poisoned", target)
        self.tell([witch], "skill_result", target, used)
        return set() if potion == "save" else {victim, target}

    def day(self):
        self.tell(self.living, "discuss")
        for name in self.living:
            self.speak(name, "discuss", self.living)
        ballots = {name: self.choose(name, "vote", self.others(name)) for name in self.living}
        for voter, target in ballots.items():
            self.tell(self.living, "vote", voter, target)
        (leader, most), (_, next_most), *_ = Counter(ballots.values()).most_common()
        out = leader if most > next_most else None
        self.tell(self.living, "vote_result", out)
        self.remove([out] if out else [], with_last_words=True)

    def remove(self, names, with_last_words):
        self.living = [name for name in self.living if name not in names]
        for name in names if with_last_words and not self.outcome() else []:
            self.speak(name, "discuss", [*self.living, name], self.word("last words"))
