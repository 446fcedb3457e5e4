"""When a new snapshot's files are merged."""

import pytest

from kgbot.graph import snapshots
from kgbot.graph.snapshots import Draft, Snapshot


@pytest.fixture(autouse=True)
def small_loads_are_large(monkeypatch):
    monkeypatch.setattr(snapshots, "_LARGE_LOAD_BYTES", 1000)


def write(folder, origin, numbers):
    with Draft(folder, origin, 1) as draft:
        draft.add("".join(f'<urn:s:{n}> <urn:p> "{n}" .\n' for n in numbers).encode())
    return Snapshot(folder)


def largest_file(snapshot):
    return max(snapshot.folder.glob("*.sst"), key=lambda path: path.stat().st_size).name


@pytest.mark.parametrize(("added", "is_merged"), [(100, False), (20_000, True)])
def test_only_a_good_share_of_new_triples_rewrites_the_store(tmp_path, added, is_merged):
    first = write(tmp_path / "1", None, range(10_000))
    second = write(tmp_path / "2", first, range(10_000, 10_000 + added))
    assert (len(first.store), len(second.store)) == (10_000, 10_000 + added)
    assert (second.folder / largest_file(first)).exists() != is_merged
