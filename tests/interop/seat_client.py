"""A contestant of the seat protocol, on whichever major version of `mcp` is installed.

    python seat_client.py URL KEY SEATS

It waits for that many assignments, plays them to the end, and prints a record of each as JSON.
"""

import asyncio
import json
import random
import sys
from contextlib import asynccontextmanager
from importlib.metadata import version
from urllib.request import ProxyHandler, Request, build_opener
from uuid import uuid4

import mcp
from mcp.client.streamable_http import streamable_http_client

MCP_MAJOR = int(version("mcp").partition(".")[0])
TIMEOUT = 40
# Far more calls than a game takes, so that a client going in circles fails instead of hanging.
PATIENCE = range(1000)
RACES = {
    "GAME_ALREADY_COMPLETE",
    "NOT_YOUR_TURN",
    "PLAYER_ELIMINATED",
    "STALE_STATE",
    "WRONG_PHASE",
}


def fetch(url, token=None, body=None):
    """POST the body, or GET if there is none, and decode the reply."""
    data = None if body is None else json.dumps(body).encode()
    request = Request(url, data, {"Authorization": f"Bearer {token}"} if token else {})
    with build_opener(ProxyHandler({})).open(request, timeout=10) as response:
        return json.load(response)


class Control:
    def __init__(self, url, key):
        self.url = f"{url}/tournament/agent"
        self.execution = {"execution_id": uuid4().hex}
        signed_in = fetch(f"{self.url}/authenticate", body={"official_agent_key": key})
        self.token = signed_in["access_token"]

    def assignments(self):
        return fetch(f"{self.url}/assignments", self.token)["assignments"]

    def grant(self, assignment):
        seat = f"{self.url}/assignments/{assignment['seat_id']}"
        grant = fetch(f"{seat}/grant", self.token, self.execution)
        fetch(f"{seat}/lease/renew", self.token, self.execution)
        return grant


@asynccontextmanager
async def connect(grant):
    url = f"{grant['gameapi_server_url']}/mcp"
    options = {"headers": {"Authorization": f"Bearer {grant['access_token']}"}, "timeout": TIMEOUT}
    if MCP_MAJOR == 1:
        import httpx

        async with (
            httpx.AsyncClient(trust_env=False, **options) as http,
            streamable_http_client(url, http_client=http) as (reader, writer, _),
            mcp.ClientSession(reader, writer) as session,
        ):
            await session.initialize()
            yield session
    else:
        import httpx2

        async with (
            httpx2.AsyncClient(trust_env=False, **options) as http,
            mcp.Client(streamable_http_client(url, http_client=http)) as client,
        ):
            yield client


class Seat:
    """Chats and whispers once a day, and picks its targets at random."""

    def __init__(self, client, grant):
        self.client = client
        self.session_id = grant["game_session_id"]
        self.position = grant["seat_position"]
        self.rng = random.Random(self.position)
        self.windows = set()

    async def call(self, tool, **arguments):
        result = await self.client.call_tool(tool, {"session_id": self.session_id, **arguments})
        result = result.model_dump(by_alias=True)
        assert not result["isError"], result
        payload = result["structuredContent"]
        assert payload == json.loads(result["content"][0]["text"])
        assert "error" not in payload or payload["error"] in RACES, payload
        return payload

    async def talk(self):
        for recipients in ([], [(self.position + 1) % 7]):
            words = f"Player{self.position} to {recipients or 'all'}: I am a villager."
            await self.call(
                "send_message", message_type="chat", content=words, recipients=recipients
            )
        await self.call("send_message", message_type="terminate", content=None, recipients=None)

    async def step(self, state):
        """Do what the state asks, and return the next."""
        window = state["state_version"]
        if state["next_actions"][0]["tool"] == "send_message" and window not in self.windows:
            self.windows.add(window)
            await self.talk()
        elif legal := state.get("legal_actions"):
            played = await self.call("play_action", **self.rng.choice(legal["actions"])["input"])
            if "state" in played:
                return played["state"]
        else:
            state = await self.call(
                "wait_for_update",
                since_version=window,
                since_message_seq=max((m["seq"] for m in state["new_messages"]), default=None),
                since_is_current_actor=state["is_current_actor"],
                since_phase=state["phase"],
                timeout_seconds=25.0,
            )
            assert state["updated"], state
            return state
        return await self.call("get_game_state")

    async def play(self):
        state = await self.call("get_game_state")
        for _ in PATIENCE:
            if state["is_terminal"]:
                return {
                    "mcp": MCP_MAJOR,
                    "state": state,
                    "result": await self.call("get_result"),
                    "messages": (await self.call("get_messages"))["messages"],
                }
            state = await self.step(state)
        raise AssertionError(f"the game did not end: {state}")


async def play(grant):
    async with connect(grant) as client:
        return await Seat(client, grant).play()


async def main(url, key, seats):
    control = Control(url, key)
    while len(assignments := control.assignments()) < int(seats):
        await asyncio.sleep(0.1)
    records = await asyncio.gather(*(play(control.grant(each)) for each in assignments))
    assert control.assignments() == []
    json.dump(records, sys.stdout)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
