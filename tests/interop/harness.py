"""The server as a process, a chat endpoint on loopback, and the reference bot's surroundings."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

ROOT = Path(__file__).resolve().parents[2]
BOT = ROOT / "bot" / "bot.py"
CHAMPION = ROOT / "bot" / "champion"
# Replies with status 200 that hold no answer, each with words that the complaint must have.
PROVIDER_FAULTS = [
    ({"error": {"code": 502, "message": "Upstream is down"}}, "Upstream is down"),
    ({"choices": [{"message": {"content": "Half a"}, "finish_reason": "error"}]}, "broke off"),
    ({"choices": [{"message": {"content": "Half a"}, "finish_reason": "aborted"}]}, "aborted"),
    ({"choices": [{"message": {"content": None}, "finish_reason": "length"}]}, "reasoning_effort"),
    ({"choices": [{"message": {"content": None, "reasoning": "Hm."}}]}, "holds no"),
]


def wait_for(condition, what, seconds=30):
    """Return the first true value of `condition`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.02)
    return value


def clean_env(home):
    """An environment without the developer's keys, tokens, proxies or server settings."""
    return {"PATH": os.environ.get("PATH", ""), "HOME": str(home)}


def bot_command(url, *flags):
    """BOT_PYTHON picks another interpreter. With -S, only the standard library can be imported."""
    return [os.environ.get("BOT_PYTHON", sys.executable), "-S", str(BOT), "--url", url, *flags]


class Server:
    """The binary at WOLFMOOT_BIN, with its database and log in `folder`."""

    def __init__(self, folder, *flags):
        self.folder = Path(folder)
        self.flags = flags
        self.url = "http://127.0.0.1:0"
        self.process = None

    def start(self):
        """Start on a free port, or after a stop on the same port and database."""
        binary = Path(os.environ.get("WOLFMOOT_BIN") or ROOT / "target/debug/wolfmoot").resolve()
        address = self.url.removeprefix("http://")
        out, log = self.folder / "server.out", self.folder / "server.log"
        with out.open("w") as stdout, log.open("a") as stderr:
            self.process = subprocess.Popen(
                [binary, "--listen", address, "--db", "town.db", *self.flags],
                cwd=self.folder,
                env=clean_env(self.folder),
                stdout=stdout,
                stderr=stderr,
            )

        def announced():
            if self.process.poll() is not None:
                raise RuntimeError(f"the server exited:\n{log.read_text()}")
            line, newline, _ = out.read_text().partition("\n")
            return newline and line.removeprefix("listening on ")

        self.url = wait_for(announced, "the server to listen")

    def kill(self):
        """SIGKILL, as in a crash."""
        if self.process:
            self.process.kill()
            self.process.wait()

    def stop(self):
        """SIGTERM, then SIGKILL if that is not enough."""
        if self.process:
            self.process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(10)
        self.kill()

    def restart(self):
        self.kill()
        self.start()

    def api(self, path, body=None):
        """POST the body, or GET if there is none, and decode the reply."""
        data = None if body is None else json.dumps(body).encode()
        with build_opener(ProxyHandler({})).open(self.url + path, data, timeout=30) as response:
            return json.load(response)


def completion(content):
    """The body of a chat completion."""
    message = {"role": "assistant", "content": content}
    choice = {"index": 0, "message": message, "finish_reason": "stop"}
    return json.dumps({"object": "chat.completion", "choices": [choice]}).encode()


@contextmanager
def endpoint(respond):
    """Serve POSTs on loopback, and yield the origin.

    `respond(request)` reads `path`, `headers` and the decoded `body`. It returns a status and
    an iterable of bytes, which are sent as they come.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status, chunks = respond(self)
            with suppress(ConnectionError):
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                if status in (429, 503):
                    self.send_header("Retry-After", "1")
                self.end_headers()
                for chunk in chunks:
                    self.wfile.write(chunk)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
