import sys
from contextlib import closing
from pathlib import PureWindowsPath

import pytest

from kgbot.workspace.locks import claim, share


@pytest.mark.skipif(sys.platform == "win32", reason="it needs //folder to be a local path")
def test_a_lock_on_a_network_drive_can_be_shared(tmp_path):
    """To Windows, //tmp/x/lock lies on the server "tmp"; to SQLite here it is the same file."""
    (path := tmp_path / "a #1.lock").touch()
    remote = PureWindowsPath(f"/{path}")
    assert not remote.as_uri().startswith("file:///")
    with closing(share(remote)):
        assert claim(path) is None
    claim(path).close()
