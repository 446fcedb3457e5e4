"""Write gazetteers/everyday.table: `python -m kgbot.building.everyday`.

It holds the answers that the linker and the graph need most often, as their own code works them
out from the shipped tables. `Backbone.prepared` reads it.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from msgspec.msgpack import encode

from kgbot.backbone.compiling import packed_index, write_table
from kgbot.backbone.lookup import Backbone
from kgbot.backbone.precedence import EVERYDAY, RECALLED, USUAL_SENSES, load_precedence
from kgbot.backbone.precedence import shipped_table_path as path_of
from kgbot.backbone.table import Header
from kgbot.graph.iris import Iris
from kgbot.graph.taxa import TaxonEmitter, with_ancestors
from kgbot.linking.lineage import Lineages
from kgbot.linking.lists import ListLinker
from kgbot.linking.scientific import ScientificNames
from kgbot.linking.vernacular import LANGUAGES
from kgbot.memory import collector_paused

# A taxon is an everyday one if one of these sources gives it a vernacular name.
_EVERYDAY_SOURCES = (USUAL_SENSES, RECALLED, "germansl")


def listed_names(language: str) -> list[str]:
    """Every vernacular name of the shipped tables in a language."""
    name = f"vernacular {language}"
    indexes = ((table, table.index(name)) for table in load_precedence(None).vernacular)
    keys = ((table, key) for table, index in indexes if index for key in index.keys)
    return sorted({entry.name for table, key in keys for entry in table.entries(name, key)})


def answers(backbone: Backbone) -> Iterator[tuple[str, dict[str, bytes]]]:
    """Each question with its answers, from a backbone that has none prepared."""
    linker, languages = ListLinker(backbone), defaultdict(list)
    for language in LANGUAGES:
        for name in listed_names(language):
            languages[name].append(language)
    links, taxa = {}, {}
    for name, own in languages.items():
        link = linker.link_offline(name)
        links[name] = link, [code for code in own if linker.link_offline(name, code) == link]
        for usage in chain.from_iterable(backbone.vernacular(name, code) for code in own):
            if usage.source in _EVERYDAY_SOURCES:
                taxa[usage.taxon.key] = usage.taxon
    # By taxon, since neighbours are compressed together.
    order = sorted(links, key=lambda name: (links[name][0].accepted_name or "", name))
    yield "links", {name: encode(links[name]) for name in order}

    emitter = TaxonEmitter(backbone, Iris(""), linker)
    lineages = sorted(with_ancestors(taxa.values(), backbone), key=lambda each: each[0].key)
    yield "labels", {each[0].key: encode(emitter.labels(*each)) for each in lineages}

    names, genera = ScientificNames(backbone, Lineages(backbone)), defaultdict(list)
    for genus in sorted(backbone.genera()):
        if family := names.family_key(genus):
            genera[family].append(genus)
    yield "genera of families", {family: encode(own) for family, own in genera.items()}


@collector_paused()
def main() -> None:
    backbone = Backbone(load_precedence(None), prepared=False)
    sections = chain.from_iterable(packed_index(*each) for each in answers(backbone))
    write_table(path_of(EVERYDAY), Header((), backbone.fingerprint, {}, (), {}), sections)


if __name__ == "__main__":
    main()
