"""An operator's own ruleset across restarts."""

from urllib.request import ProxyHandler, build_opener

from harness import Server


def test_the_start_warns_of_an_edit_since_the_last_game(tmp_path):
    file = tmp_path / "own.toml"
    file.write_text("name = 'own'\n")
    server = Server(tmp_path, "--rules", str(file))
    server.start()
    try:
        token = server.api("/api/bots", {"name": "visitor"})["token"]
        link = f"{server.url}/play?token={token}&rules=own&practice=any&wait=5"
        with build_opener(ProxyHandler({})).open(link, timeout=30) as page:
            assert b"wolfmoot - game " in page.read()
        server.restart()
        assert "differs" not in (tmp_path / "server.log").read_text()

        file.write_text("name = 'own'\nspeech_limit = 300\n")
        server.restart()
        assert (
            "own differs from its last game in speech_limit."
            in (tmp_path / "server.log").read_text()
        )
    finally:
        server.stop()
