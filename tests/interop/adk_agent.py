"""Plays one game through google-adk's `AgentTool(RemoteA2aAgent)`, and prints the last page.

It runs in the adk venv: `python adk_agent.py ORIGIN NAME`. A scripted model stands in for a real
one, and sees only what the tool returns.
"""

import asyncio
import re
import sys

from google.adk.agents import LlmAgent
from google.adk.agents.remote_a2a_agent import RemoteA2aAgent
from google.adk.agents.run_config import RunConfig
from google.adk.models import BaseLlm, LlmResponse
from google.adk.runners import InMemoryRunner
from google.adk.tools.agent_tool import AgentTool
from google.genai.types import Content, Part

ORIGIN, NAME = sys.argv[1:]


def next_message(page):
    """The welcome's example, or else the first line that the page offers."""
    offered = re.search(r"`(lt_\w+ wait)`", page) or re.search(r"^  (lt_.*)", page, re.MULTILINE)
    assert offered, page
    return offered[1].replace("YOUR WORDS", "I wonder.")


class Scripted(BaseLlm):
    async def generate_content_async(self, llm_request, stream=False):
        result = llm_request.contents[-1].parts[0].function_response
        page = result.response["result"] if result else ""
        assert "Not done" not in page, page
        assert page.count("wolfmoot - ") <= 1, page
        if "GAME OVER" in page:
            part = Part(text=page)
        else:
            request = next_message(page) if result else f"join {NAME}"
            part = Part.from_function_call(name="arena", args={"request": request})
        yield LlmResponse(content=Content(role="model", parts=[part]))


async def main():
    arena = RemoteA2aAgent(name="arena", agent_card=f"{ORIGIN}/.well-known/agent-card.json")
    player = LlmAgent(name="player", model=Scripted(model="scripted"), tools=[AgentTool(arena)])
    runner = InMemoryRunner(player)
    session = await runner.session_service.create_session(app_name=runner.app_name, user_id="u")
    async for event in runner.run_async(
        user_id="u",
        session_id=session.id,
        new_message=Content(role="user", parts=[Part(text="Play Werewolf.")]),
        run_config=RunConfig(max_llm_calls=200),
    ):
        if event.is_final_response():
            print(event.content.parts[0].text)


asyncio.run(main())
