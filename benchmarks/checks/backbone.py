"""What the shipped backbone holds, and how fast it opens and answers.

python -m benchmarks backbone [WORKSPACE]
"""

import random
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

from kgbot.backbone.lookup import open_backbone
from kgbot.backbone.precedence import load_precedence


def contents() -> dict[str, int]:
    """Taxa and names are counted once, however many sources list them."""
    counts: Counter[str] = Counter()
    names = defaultdict(set)
    for table in load_precedence(None).taxonomic:
        for index_name in ("scientific", *(f"vernacular {code}" for code in table.languages)):
            index = table.index(index_name)
            for key, position in index.keys.iteritems() if index else ():
                for entry in table.entries_at(index, position, key):
                    if entry.status != "accepted":
                        names[f"{entry.language or entry.status} names"].add(entry.name.lower())
                    elif entry.target:
                        counts.update(["taxa", *(f"{scheme} ids" for scheme, _ in entry.ids)])
                        counts[f"species of {entry.kingdom}"] += entry.rank == "species"
    return counts | Counter({kind: len(distinct) for kind, distinct in names.items()})


def main() -> None:
    workspace = Path(sys.argv[1]) if sys.argv[1:] else None
    start = time.process_time()
    backbone = open_backbone(workspace)
    print(f"{1000 * (time.process_time() - start):9.1f} ms to open")
    genera = random.Random(1).sample(backbone.genera(), 4000)
    names = [
        f"{genus.title()} {epithet}" for genus in genera for epithet in backbone.epithets(genus)
    ]
    random.Random(1).shuffle(names)
    start = time.process_time()
    found = sum(bool(backbone.scientific(name)) for name in names)
    print(f"{found / (time.process_time() - start):9,.0f} distinct names looked up a CPU second")
    for kind, count in sorted(contents().items()):
        print(f"{count:9,} {kind}")
