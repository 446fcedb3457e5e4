import signal
import subprocess
import sys

import pytest

import kgbot


def listed(help_text):
    return " ".join(line.split()[0] for line in help_text.split("Commands:\n")[1].splitlines())


def test_the_help_lists_the_commands_in_the_order_of_their_use(cli):
    assert listed(cli("-h").stdout) == (
        "build remove status query serve decisions tag link backbone places export validate "
        "enrich push corpus annotate train evaluate"
    )
    assert listed(cli("backbone", "--help").stdout) == "add list remove install"


def test_the_help_shows_defaults_ranges_and_environment_variables(cli):
    text = " ".join(cli("backbone", "install", "wikidata", "-h").stdout.split())
    assert "[default: 70; x>=1]" in text
    assert "[env var: KGBOT_WIKIDATA_URL]" in text


def test_the_version(cli):
    assert cli("--version").stdout == f"kgbot {kgbot.__version__}\n"


@pytest.mark.parametrize(
    ("call", "said"),
    [
        ("", "Commands:"),
        ("places", "Commands:"),
        ("biuld", "No such command 'biuld'"),
        ("tag", "Missing argument"),
        ("tag - --format CSV", "'CSV' is not one of"),
        ("tag - -j 0", "x>=1"),
        ("serve --timeout nan", "not a number"),
    ],
)
def test_a_wrong_call_exits_with_2(cli, call, said):
    run = cli(*call.split(), stdin="")
    assert (run.returncode, run.stdout) == (2, "")
    assert said in run.stderr


@pytest.fixture
def writing(tmp_path):
    """A command that has begun to write more than a pipe holds."""
    (tmp_path / "names.txt").write_text("Bellis perennis\n" * 20_000)
    command = [sys.executable, "-m", "kgbot", "link", "--file", tmp_path / "names.txt"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        yield process


def test_ctrl_c_exits_quietly_with_130(writing):
    writing.send_signal(signal.SIGINT)
    _, errors = writing.communicate(timeout=60)
    assert (writing.returncode, errors) == (130, b"")


def test_a_closed_pipe_exits_quietly_with_1(writing):
    writing.stdout.close()
    assert (writing.wait(60), writing.stderr.read()) == (1, b"")
