import json
import signal
import subprocess
import sys
import urllib.request

import pytest
from playing import WOLFMOOT, command


@pytest.fixture
def start(tmp_path):
    """Starts the command as a terminal would, and kills it after the test."""
    processes = []

    def start(*arguments):
        process = subprocess.Popen(
            [WOLFMOOT, *arguments],
            cwd=tmp_path,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            # A shell's background job would pass on that it ignores Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        processes.append(process)
        return process

    yield start
    for process in processes:
        process.kill()
        process.communicate()


def test_it_serves_the_arena_and_stops_on_ctrl_c(start):
    server = start("--listen", "127.0.0.1:0")
    base = server.stdout.readline().split()[-1]
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    assert b"wolfmoot" in opener.open(base, timeout=30).read()
    server.send_signal(signal.SIGINT)
    _, log = server.communicate(timeout=30)
    assert server.returncode == 0
    assert "live games will resume" in log
    assert "Traceback" not in log


def test_ctrl_c_ends_a_command_that_does_not_listen_for_it(start):
    sim = start("sim", "--games", "100000000", "--show")
    sim.stdout.readline()
    sim.send_signal(signal.SIGINT)
    assert sim.wait(timeout=30) == -signal.SIGINT


def test_its_output_and_status_are_those_of_the_binary():
    assert json.loads(command("sim", "--games", "2", "--json").stdout)["games"] == 2
    assert command("sim", "--seats", "99").returncode == 1
    assert command("nonsense").returncode == 2
    module = subprocess.check_output([sys.executable, "-m", "wolfmoot", "--help"], text=True)
    assert "Usage: wolfmoot" in module
