"""An agent built on werewolf-agent-build-sdk: `sdk_agent.py LISTENING_FD SEED`.

It is fussy on purpose. Any call outside the protocol, or any sign that its own move was misread,
raises an error, which the SDK turns into a failed call.
"""

import random
import re
import socket
import sys

import uvicorn
from agent_build_sdk.model.werewolf_model import AgentResp
from agent_build_sdk.sdk.role_agent import BasicRoleAgent
from agent_build_sdk.sdk.werewolf_agent import WerewolfAgent
from agent_build_sdk.server.server import EndpointServer

WORDS = {
    "zh": {
        "seat": "[1-6]号",
        "victim": "(SEAT)|无",
        "potions": ("救{}", "毒{}", "不使用"),
        "skill_result": "女巫[救毒]了SEAT|SEAT是(狼人|好人)",
        "night_info": "昨晚SEAT(,SEAT)?死亡|昨晚是平安夜",
        "vote": "SEAT|弃票",
        "result": "(好人|狼人)阵营胜利|平局",
        "cue": "你已经出局，请发表最后的遗言",  # noqa: RUF001
        "foreign": r"No\.[1-6]",
    },
    "en": {
        "seat": r"No\.[1-6]",
        "victim": "(SEAT) was killed|No information",
        "potions": ("Save {}", "Poison {}", "Do Not Use"),
        "skill_result": "Witch (saved|poisoned) SEAT|SEAT is (a werewolf|good)",
        "night_info": "SEAT(,SEAT)? died last night|Peaceful night",
        "vote": "SEAT|abstain",
        "result": "(Villagers|Werewolves) win|Draw",
        "cue": "You are out. Give your last words",
        "foreign": "[1-6]号",
    },
}


class FussyRole(BasicRoleAgent):
    def __init__(self, role, memory):
        super().__init__(role, memory, "mock-model")

    @property
    def known(self):
        """Raises before `start`, and after `init` has wiped the memory."""
        return self.memory.load_variable("known")

    def match(self, pattern, text):
        found = re.fullmatch(pattern.replace("SEAT", self.known["words"]["seat"]), text)
        assert found, f"{text!r} is not {pattern}"
        return found

    def perceive(self, req):
        if req.status == "start":
            assert not self.memory.has_variable("known"), "init did not come first"
            words = WORDS["zh" if req.name.endswith("号") else "en"]
            self.memory.set_variable("known", {"name": req.name, "words": words, "used": set()})
            assert (req.round, req.message is not None) == (0, self.role == "wolf")
            return
        known, words = self.known, self.known["words"]
        if req.name is not None:
            self.match("SEAT", req.name)
        if req.status in ("discuss", "wolf_speech") and req.name:
            assert not re.search(words["foreign"], req.message), req.message
        elif req.status in ("night_info", "vote", "result"):
            self.match(words[req.status], req.message)
        elif req.status == "skill_result" and self.role != "wolf":
            self.match(words[req.status], req.message)
            assert req.name == known.pop("skill")
        else:
            assert req.status in ("night", "wolf_speech", "skill_result", "discuss", "vote_result")
            assert req.message is None
        if req.status in ("discuss", "vote") and req.name == known["name"]:
            assert req.message == known.pop(req.status)
        if req.status == "vote_result":
            known["out"] = req.name
        if req.status == "night_info" and self.role != "wolf":
            assert not known.get("skill"), "its night action had no result"

    def interact(self, req):
        known, words = self.known, self.known["words"]
        assert req.name == known["name"]
        if req.status in ("discuss", "wolf_speech"):
            assert req.message in (None, words["cue"])
            result = target = self.llm_caller(known["name"])
        elif req.status == "skill" and self.role == "witch":
            result, target = self.brew(self.match(words["victim"], req.message)[1])
        else:
            assert req.status in ("skill", "vote")
            result = target = random.choice(self.match("SEAT(,SEAT)*", req.message)[0].split(","))
        known[req.status] = target
        if req.status == "vote":
            known["others"] = req.message.split(",")
        return AgentResp(
            success=True, result=result, skillTargetPlayer=target if req.status == "skill" else None
        )

    def brew(self, victim):
        """Saves the first victim, and poisons somebody on the next night."""
        save, poison, neither = self.known["words"]["potions"]
        if victim:
            return save.format(victim), victim
        alive = [seat for seat in self.known.get("others", []) if seat != self.known.get("out")]
        if alive and poison not in self.known["used"]:
            self.known["used"].add(poison)
            target = random.choice(alive)
            return poison.format(target), target
        return neither, None


def main():
    listener, seed = socket.socket(fileno=int(sys.argv[1])), sys.argv[2]
    random.seed(seed)
    agent = WerewolfAgent("fussy", model_name="mock-model")
    for role in ("wolf", "seer", "witch", "villager"):
        agent.register_role_agent(role, FussyRole(role, agent.memory))
    uvicorn.Server(uvicorn.Config(EndpointServer(agent).app)).run(sockets=[listener])


if __name__ == "__main__":
    main()
