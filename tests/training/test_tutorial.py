import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
GOLD = DOCS / "tutorial/gold.iob"


def test_the_tutorial_runs_and_teaches_a_new_label(tmp_path):
    folder = shutil.copytree(DOCS / "tutorial", tmp_path / "tutorial")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    outputs = []
    for block in re.findall(r"```sh\n(.*?)```", (DOCS / "training.md").read_text(), re.DOTALL):
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", block],
            cwd=folder,
            env={**os.environ, "PATH": path, "OMP_NUM_THREADS": "1"},
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stderr
        outputs.append(done.stdout)
    _, silver, comparison, _, tagged, folds = outputs
    assert "bread and cheese" not in (folder / "corpus.txt").read_text()
    assert "hay\tB-habitat\nmeadow\tI-habitat\n" in silver
    assert re.findall(r"^(missed|spurious|label|boundary) +(\w+) \[", comparison, re.M) == [
        ("missed", "moraine")
    ]
    last_table = tagged.partition("document")[2]
    assert re.search(r"Parnassia palustris +lat_species", last_table)
    assert re.search(r"bog +habitat", last_table)
    assert "standard error" in folds


def test_a_report_as_json(cli, tmp_path):
    changed = tmp_path / "changed.iob"
    changed.write_text(GOLD.read_text().replace("birch\tB-en_species", "birch\tB-lat_genus"))
    done = cli("evaluate", GOLD, "--against", changed, "--errors", "--format", "json")
    report = json.loads(done.stdout)
    assert (report["all"]["right"], report["all"]["wanted"]) == (14, 15)
    assert (report["scientific"]["precision"], report["vernacular"]["recall"]) == (75, 75)
    assert [(error["error"], error["found"]) for error in report["errors"]] == [
        ("label", "birch [lat_genus]")
    ]


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (["--train", GOLD], 1, "All the training data is in the gold data"),
        (["--folds", 9], 1, "fewer than 9 distinct sentences"),
        (["--folds", 2, "--against", GOLD], 2, "only one of"),
    ],
)
def test_an_evaluation_that_would_mislead_is_refused(cli, options, status, cause):
    done = cli("evaluate", GOLD, *options)
    assert (done.returncode, done.stdout) == (status, "")
    assert cause in done.stderr
