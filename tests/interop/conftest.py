"""Fixtures for every interop test."""

import os
import sys

import pytest
from harness import CHAMPION, Server

# Set before any client is imported: no telemetry, and no proxy between a client and loopback.
os.environ.update(
    HF_HUB_DISABLE_TELEMETRY="1",
    OTEL_INSTRUMENTATION_A2A_SDK_ENABLED="false",
    OTEL_SDK_DISABLED="true",
    NO_PROXY="127.0.0.1",
    no_proxy="127.0.0.1",
)
pytest.register_assert_rewrite("browsing", "clients", "players")
pytest.register_assert_rewrite("champion_host")
sys.path.append(str(CHAMPION / "src"))


@pytest.fixture
def serve(tmp_path_factory):
    """`serve(*flags)` starts a `Server` in a new folder. It is stopped when the test ends."""
    servers = []

    def start(*flags):
        server = Server(tmp_path_factory.mktemp("server"), *flags)
        servers.append(server)
        server.start()
        return server

    yield start
    for server in servers:
        server.stop()
