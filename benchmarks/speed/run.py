"""Time every feature of kgbot beside its peers. docs/performance.md has the method."""

import compileall
import os
import time
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from pathlib import Path
from tempfile import TemporaryDirectory

import kgbot
from benchmarks.speed import figures, graphs, names, readers, report, training
from benchmarks.speed.inputs import Inputs

RESULTS = Path(__file__).with_name("results.json")
SECTIONS = {
    section.__name__: section
    for section in (
        *(names.tag, names.start, names.stages, names.short, names.link, readers.read),
        *(graphs.build, graphs.checklist, graphs.query, graphs.export, training.train),
        graphs.large,
    )
}


def parse_options(epilog: str) -> Namespace:
    parser = ArgumentParser(
        "python -m benchmarks",
        description=__doc__,
        epilog=epilog,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "sections",
        nargs="*",
        metavar="SECTION",
        help=f"{', '.join(SECTIONS)}, or all; default: all but large",
    )
    parser.add_argument(
        "--taxonfinder",
        type=Path,
        metavar="FOLDER",
        default=os.environ.get("KGBOT_TAXONFINDER"),
        help="where `npm install taxonfinder` was run (or set KGBOT_TAXONFINDER)",
    )
    parser.add_argument("--scale", type=float, default=1, help="use this share of each input")
    parser.add_argument("--write", action="store_true", help="put the figures into the docs")
    options = parser.parse_args()
    if unknown := set(options.sections) - {*SECTIONS, "all"}:
        parser.error(f"there is no section {min(unknown)}; choose from {', '.join(SECTIONS)}")
    if not 0 < options.scale <= 1:
        parser.error("--scale must be above 0, and 1 at most")
    if "all" in options.sections:
        options.sections = list(SECTIONS)
    options.sections = options.sections or [name for name in SECTIONS if name != "large"]
    if "tag" in options.sections and not options.taxonfinder:
        print("TaxonFinder is left out; give --taxonfinder.")
    return options


def level_the_field() -> None:
    """One thread a process for all, and kgbot compiled and buffered as an installed one is."""
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    os.environ.pop("PYTHONUNBUFFERED", None)
    compileall.compile_dir(Path(kgbot.__file__).parent, quiet=1)


def main(epilog: str) -> None:
    options, start = parse_options(epilog), time.monotonic()
    print(conditions := figures.conditions(options.scale))
    level_the_field()
    with TemporaryDirectory(prefix="kgbot-benchmark-") as scratch:
        inputs = Inputs(Path(scratch), options.scale, options.taxonfinder)
        for name in options.sections:
            print(f"{name} (after {time.monotonic() - start:.0f} s)", flush=True)
            section = figures.Section(conditions, [])
            for figure in SECTIONS[name](inputs):
                section.figures.append(figure)
                print(report.line(figure), flush=True)
            if options.write:
                figures.save(kept := figures.load(RESULTS) | {name: section}, RESULTS)
                report.write_page(kept)
    print(f"Done in {time.monotonic() - start:.0f} s.")
