"""Loaded by schemathesis: keeps its requests from waiting, and points some at things that exist."""

import os
import zlib

import schemathesis

REAL = {"id": os.environ["GAME_ID"], "name": os.environ["AGENT_NAME"]}


@schemathesis.hook
def before_call(context, case, kwargs):
    declared = {parameter.name for parameter in case.operation.query}
    query = dict(case.query or {})
    if "wait" in declared:
        query["wait"] = 0
    # An unknown token would cost a second each time.
    if "token" in declared or "token" in query:
        query["token"] = os.environ["AGENT_TOKEN"]
    case.query = query
    case.headers["Authorization"] = f"Bearer {os.environ['AGENT_TOKEN']}"
    # The server calls an endpoint's URL, so it is only ever given its own.
    if isinstance(case.body, dict) and isinstance(case.body.get("url"), str):
        case.body["url"] = os.environ["SERVER_URL"]
    # A generated id only ever finds the 404, so about half are swapped for a real one.
    for name, value in (case.path_parameters or {}).items():
        if name in REAL and zlib.crc32(ascii(value).encode()) % 2:
            case.path_parameters[name] = REAL[name]


@schemathesis.hook
def after_call(context, case, response):
    assert response.status_code != 401, f"{case.path} was checked without a live token"
    # This route revokes the token that every other request needs.
    if (case.method, case.path, response.status_code) == ("POST", "/api/me/token", 200):
        os.environ["AGENT_TOKEN"] = response.json()["token"]
