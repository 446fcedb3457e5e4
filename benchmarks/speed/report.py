"""Figures as Markdown, and their places in the docs."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from benchmarks.speed.chart import chart
from benchmarks.speed.figures import CLI, Figure, Section
from benchmarks.speed.graphs import ONE_CORE
from benchmarks.timing import MEGABYTE

PAGE = Path(__file__).parents[2] / "docs" / "performance.md"
_PAGES, _PAGE_BYTES = 60_000_000, 2500


def rounded(number: float) -> str:
    """Three significant digits, and no exponent."""
    return f"{float(f'{number:.3g}'):,.10g}"


def duration(seconds: float) -> str:
    return f"{rounded(seconds)} s" if seconds >= 0.1 else f"{1000 * seconds:.1f} ms"


_COLUMNS: dict[str, Callable[[Figure], object]] = {
    "Case": lambda f: f.case,
    "Through": lambda f: f.way,
    "Input": lambda f: f.amount and f"{rounded(f.amount)} {f.unit}",
    "Clock": lambda f: duration(f.cost.wall),
    "CPU": lambda f: f.cost.cpu and duration(f.cost.cpu),
    "Per CPU second": lambda f: f.amount and f"{rounded(f.rate)} {f.unit}",
    "× spaCy": lambda f: f.spacy and f"{f.times_spacy:.1f}",
    # Memory is sampled, so a shorter run may end before its peak is seen.
    "Memory": lambda f: f.cost.wall > 1 and f.cost.memory and f"{f.cost.memory:,.0f} MB",
    "Triples": lambda f: f.triples and rounded(f.triples),
    "Disk": lambda f: f.disk and f"{rounded(f.disk)} MB",
}


def line(figure: Figure) -> str:
    cells = [(name, cell) for name, show in _COLUMNS.items() if (cell := show(figure))]
    details = "; ".join(f"{name} {cell}" for name, cell in cells[2:])
    return f"  {figure.case:38} {figure.way:7} {details}"


def table(figures: Sequence[Figure]) -> str:
    columns = {name: show for name, show in _COLUMNS.items() if any(map(show, figures))}
    return _markdown(list(columns), ([show(f) or "" for show in columns.values()] for f in figures))


def sizing(build: Section) -> str:
    built = build.find(ONE_CORE, CLI)
    text = _PAGES * _PAGE_BYTES / MEGABYTE
    times = text / built.amount
    hours = times * built.cost.cpu / 3600
    rows = [
        ("Text", f"{rounded(text / 1000)} GB"),
        ("CPU hours to build", rounded(hours)),
        ("Triples", f"{rounded(times * built.triples / 1e9)} billion"),
        ("Workspaces on disk", f"{rounded(times * built.disk / 1e6)} TB"),
    ]
    return _markdown([f"{_PAGES:,} pages of {_PAGE_BYTES:,} bytes", "On paper"], rows)


def write_page(sections: dict[str, Section], page: Path = PAGE) -> None:
    """Fill in what stands between `<!-- NAME -->` and `<!-- end -->`, and draw the chart."""
    text = page.read_text("utf-8")
    for name, block in _blocks(sections):
        marks = re.search(rf"<!-- {name} -->\n(.*?)<!-- end -->", text, re.DOTALL)
        if not marks:
            raise SystemExit(f"{page} has no place marked <!-- {name} -->.")
        text = f"{text[: marks.start(1)]}\n{block}\n\n{text[marks.end(1) :]}"
    page.write_text(text, "utf-8")
    if "tag" in sections:
        page.with_suffix(".svg").write_text(chart(sections["tag"]), "utf-8")


def _blocks(sections: dict[str, Section]) -> Iterator[tuple[str, str]]:
    runs: dict[str, list[str]] = {}
    for name, section in sections.items():
        runs.setdefault(section.conditions, []).append(name)
        yield name, table(section.figures)
    yield "runs", "\n".join(f"- {run} ({', '.join(names)})." for run, names in runs.items())
    if "build" in sections:
        yield "sizing", sizing(sections["build"])


def _markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [f"| {' | '.join(map(str, row))} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])
