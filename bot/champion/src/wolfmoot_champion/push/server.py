"""The push endpoint's HTTP routes."""

import hmac
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from pydantic import ValidationError

from ..errors import ChampionError, first_problem
from .agent import Agent
from .wire import BadCallError, Call, failure, success

MAX_BODY_BYTES = 64 * 1024
SHUTDOWN_SECONDS = 1


def application(agent: Agent, bearer: str) -> web.Application:
    async def name_model(_: web.Request) -> web.Response:
        return web.json_response(success(agent.model_name))

    async def init(request: web.Request) -> web.Response:
        agent.forget()
        return await name_model(request)

    async def perceive(request: web.Request) -> web.Response:
        agent.perceive(Call.model_validate_json(await request.read()))
        return web.json_response(success())

    async def interact(request: web.Request) -> web.Response:
        call = Call.model_validate_json(await request.read())
        return web.json_response(await agent.interact(call))

    app = web.Application(client_max_size=MAX_BODY_BYTES, middlewares=[gate(bearer)])
    app.router.add_post("/agent/checkHealth", name_model)
    app.router.add_post("/agent/getModelName", name_model)
    app.router.add_post("/agent/init", init)
    app.router.add_post("/agent/perceive", perceive)
    app.router.add_post("/agent/interact", interact)
    return app


def gate(bearer: str) -> Middleware:
    """Check the token, and give every refusal the protocol's shape."""
    expected = f"Bearer {bearer}".encode()

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        given = request.headers.get("Authorization", "").encode(errors="replace")
        if bearer and not hmac.compare_digest(given, expected):
            return web.json_response(failure("a wrong or missing bearer token"), status=401)
        try:
            return await handler(request)
        except ValidationError as error:
            return web.json_response(failure(first_problem(error)), status=400)
        except BadCallError as error:
            return web.json_response(failure(str(error)), status=400)
        except web.HTTPClientError as error:
            return web.json_response(failure(error.text or error.reason), status=error.status)

    return guard


@asynccontextmanager
async def listening(agent: Agent, host: str, port: int, bearer: str) -> AsyncIterator[str]:
    """Serve until the block ends, and yield the endpoint's URL."""
    runner = web.AppRunner(
        application(agent, bearer),
        access_log=None,
        handler_cancellation=True,
        shutdown_timeout=SHUTDOWN_SECONDS,
    )
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise ChampionError(f"cannot listen on {host}, port {port}: {error}") from error
        host, port = runner.addresses[0][:2]
        yield f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    finally:
        agent.forget()
        await runner.cleanup()
