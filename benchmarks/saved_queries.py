"""How long each saved query takes on a workspace's graph: the median of three runs.

    python -m benchmarks.saved_queries WORKSPACE

Queries about a plant or a group are asked of the commonest one too, their worst case.
"""

import statistics
import sys
import time

from kgbot.graph.knowledge import KnowledgeGraph
from kgbot.graph.saved import saved_queries


def main() -> None:
    graph = KnowledgeGraph(sys.argv[1])
    commonest = {
        "plant": graph.query("commonest-plants")[0].plant,
        "group": graph.query("commonest-families")[0].family,
    }
    print(f"{len(graph.store):,} triples")
    for name, query in saved_queries().items():
        worst = [{p.name: commonest[p.name]} for p in query.parameters if p.name in commonest]
        for values in [{}, *worst]:
            seconds = []
            for _ in range(3):
                start = time.process_time()
                rows = len(graph.query(name, **values))
                seconds.append(time.process_time() - start)
            case = " ".join([name, *values.values()])
            print(f"{case:44} {rows:5} rows {1000 * statistics.median(seconds):7.1f} CPU ms")


if __name__ == "__main__":
    main()
