"""Invented books with pages, entries, places, uses and traits, and an invented checklist."""

FLORA = """\
1. Gentiana verna L.

Leaves ovate, 10-20 mm long; corolla blue. Gentiana verna grows near Zermatt.

2. Gentiana lutea L.

Leaves ovate, 100-300 mm long; corolla yellow. Gentiana lutea grows near Lausanne.

3. Bellis perennis L.

Leaves spatulate, 20-40 mm long; flowers yellow. We saw it with Professor John Tyndall.

We describe Allium fictum sp. nov. as close to Allium ursinum L.
It is known from one meadow below the Zorbel Glacier in Switzerland.
"""
HERBAL = """\
YARROW.

Yarrow (Achillea millefolium) is found by every road. A decoction of the leaves cures a cough.

THYME.

Thyme (Thymus vulgaris) is a garden herb. An infusion of the leaves is good for a cough.

ROSEMARY.

Rosemary (Rosmarinus officinalis) has _fragrant_ leaves, which the house-
wife lays among linen.
"""
_FILLER = "<p>Der Weg führte weiter durch die Felder, und es war dort nichts zu sehen.</p>\n"
_PAGES = "".join(
    f'<pb n="{number}"/><p>Am Tag {number} blühte die Schafgarbe (Achillea millefolium).</p>'
    + _FILLER * 20
    for number in range(11, 41)
)
WALK = f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>{_PAGES}</body></text></TEI>'
BOOKS = {"flora.txt": FLORA, "herbal.txt": HERBAL, "walk.xml": WALK}
METADATA = """\
file,title,author,date
flora.txt,A Small Flora,Zoe Zeller; Ann Example,1871
herbal.txt,An Old Herbal,,
walk.xml,Eine Wanderung,Berta Beißpiel,1902
"""
CATALOGUE_OF_LIFE = """\
col:ID|col:parentID|col:status|col:scientificName|col:authorship|col:rank
P||accepted|Plantae||kingdom
F1|P|accepted|Asteraceae||family
G2|F1|accepted|Achillea|L.|genus
64CZ9|G2|accepted|Achillea millefolium|L.|species
""".replace("|", "\t")
