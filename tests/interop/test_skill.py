"""The skill file, under the Agent Skills specification's own validator."""

import subprocess
from urllib.request import urlretrieve

from harness import ROOT


def test_the_skill_is_valid(serve, tmp_path):
    folder = tmp_path / "wolfmoot"
    folder.mkdir()
    urlretrieve(f"{serve().url}/skill.md", folder / "SKILL.md")
    command = [ROOT / "target/interop/skills/bin/agentskills", "validate", folder]
    checked = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    assert checked.returncode == 0, checked.stderr
