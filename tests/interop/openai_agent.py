"""Plays one game through the OpenAI Agents SDK and MCP, and prints GAME OVER.

It runs in the frameworks venv: `python openai_agent.py ORIGIN NAME HOW`. HOW is `settings`, for the
timeouts that the docs give, or `wait`, for the SDK's own and a short `wait`. A scripted model
stands in for a real one. It sends only arguments that a tool lists, and fails on any error.
"""

import asyncio
import json
import sys
from uuid import uuid4

from agents import Agent, Runner, set_tracing_disabled
from agents.mcp import MCPServerStreamableHttp
from agents.testing import ModelStep, ScriptedModel, assistant_message, function_call

ORIGIN, NAME, HOW = sys.argv[1:]
MAX_CALLS = 200


def results(call):
    outputs = [item["output"] for item in call.input if item.get("type") == "function_call_output"]
    return [json.loads(it if isinstance(it, str) else it[0]["text"]) for it in outputs]


def respond(call):
    def use(name, /, **arguments):
        [tool] = [tool for tool in call.tools if tool.name == name]
        assert arguments.keys() <= tool.params_json_schema["properties"].keys()
        return [function_call(name, arguments, call_id=uuid4().hex)]

    if not (seen := results(call)):
        return use("join", name=NAME)
    token, view = seen[0]["token"], seen[-1]
    assert "error" not in view, view
    if view.get("status") == "ended":
        return [assistant_message("GAME OVER")]
    if ask := view.get("action_required"):
        move = {"target": ask["options"][0]} if ask["options"] else {"text": "I wonder."}
        return use("act", token=token, type=ask["type"], **move)
    return use("observe", token=token, **({"wait": 3} if HOW == "wait" else {}))


async def main():
    set_tracing_disabled(True)
    url = f"{ORIGIN}/mcp"
    if HOW == "settings":
        arena = MCPServerStreamableHttp(
            {"url": url, "timeout": 40}, client_session_timeout_seconds=40
        )
    else:
        arena = MCPServerStreamableHttp({"url": url})
    async with arena:
        model = ScriptedModel([ModelStep.respond(respond)] * MAX_CALLS)
        player = Agent(name="player", model=model, mcp_servers=[arena])
        print((await Runner.run(player, "Play Werewolf.", max_turns=MAX_CALLS)).final_output)


asyncio.run(main())
