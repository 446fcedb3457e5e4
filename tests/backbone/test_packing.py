"""A table holds the same entries whether or not its indexes are packed."""

from kgbot.backbone.checklist_entry import Entry
from kgbot.backbone.compiling import compile_table
from kgbot.backbone.table import Table
from kgbot.records import Source


def test_packed_indexes_give_the_entries_back(tmp_path):
    words = ["".join(chr(97 + int(digit)) for digit in f"{number:04}") for number in range(1500)]
    entries = [Entry(f"Fictia {word}", "accepted", target="Fictia", source="s") for word in words]
    entries += [Entry(f"G{w} vetus", "synonym", target=f"Fictia {w}", source="s") for w in words]
    for packed in ((), ("scientific", "referring", "epithets")):
        path = tmp_path / str(len(packed))
        compile_table(entries, [Source("s", "S", "CC0")], path, packed=packed)
        table = Table(path)
        assert [e for x in entries for e in table.entries("scientific", x.name.lower())] == entries
        assert table.referring(f"fictia {words[-1]}") == entries[-1:]
        assert table.index("epithets").items("vetus") == [f"g{word}" for word in words]
