"""Plays one game through Microsoft's `agent-framework-a2a`, and prints the last page.

It runs in the frameworks venv: `python microsoft_agent.py ORIGIN NAME`.
"""

import asyncio
import re
import sys

from agent_framework_a2a import A2AAgent

ORIGIN, NAME = sys.argv[1:]


async def main():
    async with A2AAgent(name="arena", url=f"{ORIGIN}/a2a") as arena:
        session = arena.create_session()

        async def send(words):
            return (await arena.run(words, session=session)).text

        # Neither a greeting nor a refused name may tie the session to another context.
        assert "join NAME" in await send("hello")
        assert "lt_" not in await send("join x")
        page = await send(f"join {NAME}")
        assert "Your token" in page, page
        while "GAME OVER" not in page:
            assert "Not done" not in page, page
            offered = re.search(r"^  (.*)", page, re.MULTILINE)
            page = await send(offered[1].replace("YOUR WORDS", "I wonder."))
        print(page)


asyncio.run(main())
