import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """A case that the shipped models still get wrong must fail, so that the list stays true."""
    lines = (Path(__file__).parent / "known_errors.txt").read_text("utf-8").splitlines()
    known = {line for line in lines if not line.startswith("#")}
    for item in items:
        if item.name in known:
            reason = "listed in tests/known_errors.txt"
            item.add_marker(pytest.mark.xfail(reason=reason, raises=AssertionError, strict=True))


@pytest.fixture(scope="session")
def data():
    """The folder of corpora, books and checklists that may not be committed."""
    if "KGBOT_DATA" not in os.environ:
        pytest.skip("KGBOT_DATA does not name the folder of outside data")
    return Path(os.environ["KGBOT_DATA"])


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parent.parent / "examples"


@pytest.fixture(scope="session")
def cli():
    """Run the real command in a process of its own."""

    def run(*arguments, stdin=None, cwd=None, env=None):
        return subprocess.run(
            [sys.executable, "-m", "kgbot", *map(str, arguments)],
            input=stdin,
            cwd=cwd,
            env={**os.environ, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )

    return run
