"""The chart of tagging speed: a bar a tagger and language, as SVG."""

from html import escape

from benchmarks.speed.figures import PEER, Figure, Section
from benchmarks.speed.inputs import LANGUAGES

_WIDTH, _LABELS, _LONGEST_BAR, _LINE = 640, 210, 290, 20
_OURS, _THEIRS = "#2e7d32", "#9e9e9e"
_FONT = 'font-family="sans-serif" font-size="13"'
_TITLE = "Text a CPU second, as a multiple of spaCy's NER"


def chart(tagging: Section) -> str:
    lines: list[str | Figure] = [_TITLE]
    for language in LANGUAGES.values():
        lines += [language, *(f for f in tagging.figures if f.case.startswith(f"{language}: "))]
    fastest = max(line.times_spacy for line in lines if isinstance(line, Figure))
    shapes = [
        _bar(line, place * _LINE, fastest)
        if isinstance(line, Figure)
        else f'<text x="10" y="{place * _LINE}" font-weight="bold">{escape(line)}</text>'
        for place, line in enumerate(lines, 1)
    ]
    size = f'width="{_WIDTH}" height="{(len(lines) + 1) * _LINE}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} {_FONT}>',
            f"<title>{escape(_TITLE)}</title>",
            f'<rect {size} fill="white"/>',
            *shapes,
            "</svg>\n",
        ]
    )


def _bar(figure: Figure, y: int, fastest: float) -> str:
    name = figure.case.partition(": ")[2].replace("`", "")
    length = _LONGEST_BAR * figure.times_spacy / fastest
    colour = _THEIRS if figure.way == PEER else _OURS
    return (
        f'<text x="{_LABELS - 8}" y="{y}" text-anchor="end">{escape(name)}</text>'
        f'<rect x="{_LABELS}" y="{y - 12}" width="{length:.1f}" height="15" fill="{colour}"/>'
        f'<text x="{_LABELS + length + 6:.1f}" y="{y}">'
        f"{figure.times_spacy:.1f} ({figure.rate:.2f} MB)</text>"
    )
