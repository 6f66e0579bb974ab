"""Fixtures for every interop test."""

import pytest
from harness import Server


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
