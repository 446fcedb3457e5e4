"""The one command behind every figure in the docs. README.md beside this file explains it."""

import ast
import importlib
import sys
from pathlib import Path


def checks() -> dict[str, str]:
    """What each check measures, by its name. Importing them all would take seconds."""
    sources = {
        path.stem.replace("_", "-"): path.read_text("utf-8")
        for path in sorted(Path(__file__).with_name("checks").glob("*.py"))
    }
    return {
        name: ast.get_docstring(ast.parse(source)).partition("\n")[0]
        for name, source in sources.items()
        if "\ndef main(" in source
    }


def main() -> None:
    name, known = "".join(sys.argv[1:2]), checks()
    if name in known:
        sys.argv[:2] = [f"benchmarks {name}"]
        importlib.import_module(f"benchmarks.checks.{name.replace('-', '_')}").main()
    else:
        lines = (f"  {check:18}{what}" for check, what in known.items())
        epilog = "\n".join(["checks, each run as `python -m benchmarks CHECK [--help]`:", *lines])
        importlib.import_module("benchmarks.speed.run").main(epilog)


if __name__ == "__main__":
    main()
