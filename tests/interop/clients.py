"""The official MCP and A2A clients, behind blocking calls so that any player can use them."""

import json
from contextlib import asynccontextmanager, contextmanager
from uuid import uuid4

import httpx
import httpx2
from a2a.client import A2ACardResolver, ClientConfig, create_client
from a2a.types import Message, Part, Role, SendMessageRequest, TaskState
from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

# Longer than any poll that the server holds.
TIMEOUT = 40


@contextmanager
def blocking(connection):
    """Enter an async context on a thread of its own. Yields its value and a way to call it."""
    with start_blocking_portal() as portal:
        context = portal.wrap_async_context_manager(connection)
        value = context.__enter__()
        try:
            yield value, portal.call
        finally:
            # A failed assertion stays out of the client's task groups, which would wrap it.
            context.__exit__(None, None, None)


class Mcp:
    def __init__(self, client, run):
        self.client = client
        self.run = run

    def tools(self):
        return {tool.name: tool for tool in self.run(self.client.list_tools).tools}

    def result(self, tool, **arguments):
        return self.run(self.client.call_tool, tool, arguments)

    def text(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert not result.is_error, result
        return result.content[0].text

    def call(self, tool, **arguments):
        """The JSON of a result, which must be the same in both of its forms."""
        result = self.result(tool, **arguments)
        assert not result.is_error, result
        value = json.loads(result.content[0].text)
        assert result.structured_content == (value if isinstance(value, dict) else None)
        return value


@contextmanager
def mcp_over_http(origin, headers=None, mode="auto"):
    @asynccontextmanager
    async def connect():
        async with httpx2.AsyncClient(headers=headers, timeout=TIMEOUT) as http:
            transport = streamable_http_client(f"{origin}/mcp", http_client=http)
            async with Client(transport, mode=mode) as client:
                yield client

    with blocking(connect()) as connection:
        yield Mcp(*connection)


@contextmanager
def mcp_over_stdio(parameters):
    with blocking(Client(parameters, read_timeout_seconds=TIMEOUT)) as connection:
        yield Mcp(*connection)


class A2a:
    def __init__(self, client, run):
        self.client = client
        self.run = run

    def send(self, text, context=None):
        """Returns the context and the page of the task that comes back."""
        message = Message(
            message_id=uuid4().hex, role=Role.ROLE_USER, parts=[Part(text=text)], context_id=context
        )

        async def replies():
            request = SendMessageRequest(message=message)
            return [reply async for reply in self.client.send_message(request)]

        [reply] = self.run(replies)
        assert reply.HasField("task"), reply
        status = reply.task.status
        [part] = status.message.parts
        if "ACTION REQUIRED" in part.text:
            assert status.state == TaskState.TASK_STATE_INPUT_REQUIRED, part.text
        else:
            assert status.state == TaskState.TASK_STATE_COMPLETED, part.text
        return reply.task.context_id, part.text


@contextmanager
def a2a_from_card(origin, version=None):
    """The client learns everything from the agent card. `version` hides the card's others."""

    @asynccontextmanager
    async def connect():
        async with httpx.AsyncClient(timeout=TIMEOUT) as http:
            card = await A2ACardResolver(http, origin).get_agent_card()
            for interface in list(card.supported_interfaces):
                assert interface.url == f"{origin}/a2a"
                if version not in (None, interface.protocol_version):
                    card.supported_interfaces.remove(interface)
            yield await create_client(card, ClientConfig(httpx_client=http))

    with blocking(connect()) as connection:
        yield A2a(*connection)
