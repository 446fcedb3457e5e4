"""A sample of the synonyms that kgbot infers, for a reader to judge.

python -m benchmarks inferred-sample [--seed N] [--size N]
"""

import argparse
import random

from kgbot.backbone.lookup import open_backbone
from kgbot.backbone.precedence import INFERRED, shipped_table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--size", type=int, default=100)
    options = parser.parse_args()
    backbone, table = open_backbone(), shipped_table(INFERRED)
    usages = [
        usage
        for key in sorted(table.index("scientific").keys)
        for usage in backbone.scientific(key)
        if (usage.source, usage.status) == (INFERRED, "synonym")
    ]
    print(f"Of {len(usages):,} inferred synonyms: is each name a synonym of the taxon after it?")
    for number, usage in enumerate(random.Random(options.seed).sample(usages, options.size), 1):
        taxon = usage.taxon
        family = next((t.name for t in backbone.line(taxon) if t.rank == "family"), taxon.kingdom)
        names = (usage.name, usage.authorship, "=", taxon.name, taxon.authorship, f"[{family}]")
        print(f"{number}.", *filter(None, names))
