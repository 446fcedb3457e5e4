"""Finding the taxa of a snapshot by any part of any of their names."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator

from kgbot.names.vernacular import vernacular_key
from kgbot.records import Taxon
from kgbot.server.corpus.finder import misspelt
from kgbot.server.corpus.reader import Reader
from kgbot.server.corpus.tree import Tree

_IGNORED = re.compile("[\u0300-\u036f×'’]")
_GAPS = re.compile(r"[^\S\n]{2,}|[^\S\n ]|-")
_SHORTEST_INFIX = 3


class NameIndex:
    """All names are the lines of one string, the most mentioned taxon's first.

    A search is then `str.find`, which meets the best answers first, and also finds the "salbei"
    in Wiesensalbei. `forms` has the spelling and the taxon of each attested name, by its IRI,
    and `users` the number of authors who use it.
    """

    def __init__(self, graph: Reader, tree: Tree) -> None:
        self._attested: defaultdict[tuple[str, str], list[Taxon]] = defaultdict(list)
        names = {key: [taxon.name] for key, taxon in tree.taxa.items()}
        self.forms: dict[str, tuple[str, Taxon]] = {}
        for iri, form in graph.pairs("skosxl:literalForm"):
            taxon = tree.taxa[tree.keys[graph.value(iri, "kg:taxon")]]
            language = form.language or ""
            self.forms[iri] = form.value, taxon
            self._attested[vernacular_key(form.value, language), language].append(taxon)
        self.users = Counter[str](name.value for _, name in graph.pairs("kg:usesVernacularName"))
        self._languages = sorted({language for _, language in self._attested})
        for iri, label in graph.pairs("skos:altLabel"):
            names[tree.keys[iri]].append(label.value.replace("\n", " "))
        order = sorted(names, key=lambda key: (-tree.mentions[key], -tree.totals[key]))
        self._entries = [(name, tree.taxa[key]) for key in order for name in names[key]]
        self._lines = _folded("\n".join(["", *(name for name, _ in self._entries), ""]))

    def search(self, text: str, limit: int | None = None) -> list[tuple[str, Taxon]]:
        """Whole names, then names that begin so, then words that do, then any; a taxon once."""
        typed = " ".join(_folded(text).split())
        patterns = [f"\n{typed}\n", f"\n{typed}", f" {typed}"] if typed else []
        patterns += [typed] if len(typed) >= _SHORTEST_INFIX else []
        found: dict[str, tuple[str, Taxon]] = {}
        for pattern in patterns:
            for name, taxon in self._containing(pattern):
                found.setdefault(taxon.key, (name, taxon))
                if len(found) == limit:
                    return list(found.values())
        return list(found.values())

    def similar(self, text: str) -> list[tuple[str, Taxon]]:
        """The names that are what was typed, but for a slip or two."""
        lines = self._lines.split("\n")[1:-1]
        return [self._entries[at] for at in misspelt(" ".join(_folded(text).split()), lines)]

    def attested(self, name: str) -> list[Taxon]:
        """The taxa that the corpus's own texts call by this vernacular name."""
        keys = ((vernacular_key(name, language), language) for language in self._languages)
        return list(dict.fromkeys(taxon for key in keys for taxon in self._attested.get(key, ())))

    def _containing(self, pattern: str) -> Iterator[tuple[str, Taxon]]:
        line, counted = -1, 0
        while (position := self._lines.find(pattern, counted)) >= 0:
            line += self._lines.count("\n", counted, position + 1)
            counted = position + 1
            yield self._entries[line]


def _folded(text: str) -> str:
    return _GAPS.sub(" ", _IGNORED.sub("", unicodedata.normalize("NFKD", text.casefold())))
