"""The manual's commands give what it shows, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("*/*.md")])


def blocks(page, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md"])
def test_the_commands_give_the_lines_that_are_shown(page, cli, examples, tmp_path):
    shutil.copytree(examples, tmp_path / "examples")
    (tmp_path / "books.csv").write_text("".join(blocks(ROOT / page, "csv")), "utf-8")
    _, *steps = "".join(blocks(ROOT / page, "console")).split("$ kgbot ")
    assert steps
    for command, *shown in map(str.splitlines, steps):
        done = cli(*shlex.split(command), cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        for line in shown:
            cells = map(re.escape, re.split("  +", line))
            assert re.search(".*".join(cells), done.stdout + done.stderr), (command, done.stdout)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_its_heading():
    broken = []
    for page in PAGES:
        text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.relative_to(ROOT)}: {path}#{anchor}")
    assert not broken
