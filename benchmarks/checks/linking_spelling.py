"""Fuzzy matching: what it recovers, what it mislinks, and how fast `link` is.

python -m benchmarks linking-spelling [--seed N]
"""

import argparse
import random
import string
import time
from collections.abc import Callable, Sequence

from benchmarks.checks.linking import share
from kgbot.backbone.lookup import Backbone, open_backbone
from kgbot.backbone.precedence import load_precedence
from kgbot.linking.linker import Linker
from kgbot.names.scientific import scientific_key
from kgbot.records import Link, Usage

# Written apart from the matcher's own list, which lacks some of these.
_LOOK_ALIKE = """
l>1 l>I l>i i>l i>1 i>í o>0 o>c o>a e>c e>o c>e c>o a>o a>e a>n n>u u>n u>ii n>ri m>rn m>in rn>m
h>b b>h h>li d>cl t>f t>l f>t s>f s>5 s>a g>q g>9 r>t r>n y>v v>y p>n
"""
_MISREADINGS = [pair.split(">") for pair in _LOOK_ALIKE.split()]


def misread(name: str, draw: random.Random) -> str:
    """Two confusions of like-looking letters, in different places."""
    places = [
        (at, old, new)
        for old, new in _MISREADINGS
        for at in range(len(name))
        if name.startswith(old, at)
    ]
    while True:
        first, second = sorted(draw.sample(places, 2))
        if first[0] + len(first[1]) <= second[0]:
            break
    for at, old, new in (second, first):
        name = name[:at] + new + name[at + len(old) :]
    return name


def mistyped(name: str, draw: random.Random) -> str:
    """Two letters dropped, added or replaced by any other."""
    for _ in range(2):
        at = draw.choice([at for at, letter in enumerate(name) if letter.islower()])
        other = draw.choice(string.ascii_lowercase.replace(name[at], ""))
        name = name[:at] + draw.choice(["", other, other + name[at]]) + name[at + 1 :]
    return name


def real_binomials(backbone: Backbone) -> list[str]:
    return sorted(
        f"{genus.capitalize()} {epithet}"
        for genus in backbone.genera()
        for epithet in backbone.epithets(genus)
        if epithet.isalpha() and len(epithet) > 2
    )


def timed(names: Sequence[str]) -> tuple[list[Link], float]:
    """From a cold linker; the rate is names a CPU second."""
    started = time.process_time()
    links = Linker(open_backbone()).link_names(names)
    return links, len(names) / (time.process_time() - started)


def recovery(
    names: list[str], spoil: Callable[[str, random.Random], str], seed: int, show: bool
) -> None:
    draw = random.Random(seed)
    spoilt = [spoil(name, draw) for name in names]
    links, rate = timed(spoilt)
    rows = [row for row in zip(names, spoilt, timed(names)[0], links, strict=True) if row[2].taxon]
    right = sum(link.taxon == truth.taxon for *_, truth, link in rows)
    wrong = [row for row in rows if row[3].taxon not in (None, row[2].taxon)]
    print(
        f"{spoil.__name__}: recovered {share(right, len(rows))}, "
        f"mislinked {share(len(wrong), len(rows))}; {rate:,.0f} names a CPU second"
    )
    if show:
        for name, seen, _, link in [*wrong[:15], *[row for row in rows if not row[3].taxon][:25]]:
            print(f"    {name} > {seen} > {link.accepted_name}")


class Without(Backbone):
    """The shipped backbone as if it lacked some names, or whole genera."""

    def __init__(self, hidden: Sequence[str]) -> None:
        super().__init__(load_precedence(None), prepared=False)
        self._hidden = set(map(scientific_key, hidden))

    def _lacks(self, genus: str, epithet: str = "") -> bool:
        return genus in self._hidden or f"{genus} {epithet}" in self._hidden

    def scientific(self, name: str) -> tuple[Usage, ...]:
        return () if self._lacks(*scientific_key(name).split()[:2]) else super().scientific(name)

    def genera(self) -> list[str]:
        return [genus for genus in super().genera() if not self._lacks(genus)]

    def epithets(self, genus: str) -> list[str]:
        return [each for each in super().epithets(genus) if not self._lacks(genus, each)]

    def genera_with(self, epithet: str) -> list[str]:
        return [each for each in super().genera_with(epithet) if not self._lacks(each, epithet)]


def held_out(names: list[str], what: str, hidden: list[str], show: bool) -> None:
    """A real name that the backbone lacks must not go to a neighbour."""
    links = Linker(Without(hidden)).link_names(names)
    rows = zip(names, timed(names)[0], links, strict=True)
    wrong = [(name, link) for name, truth, link in rows if link.taxon not in (None, truth.taxon)]
    print(f"{what} held out: linked to another taxon {share(len(wrong), len(names))}")
    if show:
        print(
            "   ",
            "; ".join(
                f"{name} > {link.matched_name or link.accepted_name}" for name, link in wrong
            ),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--errors", action="store_true", help="list some misses")
    options = parser.parse_args()
    names = random.Random(options.seed).sample(real_binomials(open_backbone()), 50_000)
    print(f"exact: {timed(names)[1]:,.0f} distinct names a CPU second")
    for spoil in (misread, mistyped):
        recovery(names[:5000], spoil, options.seed, options.errors)
    held_out(names[:5000], "species", names[:5000], options.errors)
    held_out(names[:1000], "genus", [name.split()[0] for name in names[:1000]], options.errors)
