"""Selecting text and going back in Firefox, over WebDriver BiDi: Playwright drives only its own."""

import itertools
import json
import re
import shutil
import subprocess
import time

import pytest
from websockets.sync.client import connect

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
ESCAPE = "\ue00c"


class Tab:
    def __init__(self, socket):
        self._socket, self._ids = socket, itertools.count(1)
        self._send("session.new", capabilities={})
        self._context = self._send("browsingContext.getTree")["contexts"][0]["context"]

    def _send(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (answer := json.loads(self._socket.recv(timeout=120))).get("id") != number:
            pass
        if answer["type"] == "error":
            raise ConnectionError(answer["message"])
        return answer["result"]

    def go(self, url):
        self._send("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def value(self, script):
        target = {"context": self._context}
        answer = self._send("script.evaluate", expression=script, target=target, awaitPromise=True)
        return answer.get("result", {}).get("value")

    def wait_for(self, script):
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            try:
                if self.value(f"Boolean({script})"):
                    return
            except ConnectionError:  # The page was being replaced.
                pass
            time.sleep(0.1)
        pytest.fail(f"It never came true: {script}")

    def _act(self, kind, *actions):
        sources = [{"type": kind, "id": kind, "actions": actions}]
        self._send("input.performActions", context=self._context, actions=sources)

    def press(self, key):
        self._act("key", {"type": "keyDown", "value": key}, {"type": "keyUp", "value": key})

    def drag_over(self, words):
        """Select the first such words of the text with the mouse."""
        left, right, y = json.loads(
            self.value(f"""{{
                const node = [...document.querySelectorAll("#text p")]
                    .flatMap((p) => [...p.childNodes]).find((it) => it.data?.includes("{words}"));
                node.parentElement.scrollIntoView({{ block: "center" }});
                const range = new Range(), start = node.data.indexOf("{words}");
                range.setStart(node, start), range.setEnd(node, start + {len(words)});
                const box = range.getBoundingClientRect();
                JSON.stringify([box.left + 1, box.right - 1, box.top + 8].map(Math.round));
            }}""")
        )
        start, end = ({"type": "pointerMove", "x": x, "y": y} for x in (left, right))
        down, up = ({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up"))
        self._act("pointer", start, down, end, up)


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    if not FIREFOX:
        pytest.skip("Firefox is not on the PATH")
    profile = tmp_path_factory.mktemp("firefox")
    command = [FIREFOX, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            found = (re.search(r"ws://127\.0\.0\.1:\d+", line) for line in process.stderr)
            with connect(f"{next(filter(None, found))[0]}/session", proxy=None) as socket:
                yield Tab(socket)
        finally:
            process.terminate()


def test_a_selection_stays_one_and_can_be_curated(tab, writable):
    tab.go(f"{writable.url}/document/texts/herbal.txt")
    tab.drag_over("stands")
    tab.wait_for("document.querySelector('#curate').innerText.includes('stands')")
    assert tab.value("String(getSelection())") == "stands"
    assert not tab.value("document.querySelector('#verdict').checkVisibility()")
    tab.press("d")
    tab.wait_for("document.querySelector('#verdict').checkVisibility()")
    tab.press(ESCAPE)
    tab.wait_for("!document.querySelector('#verdict').checkVisibility()")
    tab.drag_over("brew")
    tab.wait_for("document.querySelector('#curate').innerText.includes('brew')")
    tab.press("d")
    tab.wait_for("document.querySelector('#accept').innerText == 'Add'")
    tab.value("document.querySelector('#accept').click()")
    writable.wait_until('?m kg:text "brew" ; kg:decision ?decision')


def test_a_decision_can_be_changed_after_going_back(tab, writable):
    tab.go(f"{writable.url}/review?q=fictissima")
    tab.wait_for("document.querySelector('.scopes').innerText.includes('mention')")
    tab.value("addEventListener('pageshow', (event) => (window.wasCached = event.persisted))")
    tab.value("window.isFirst = true")
    tab.press("c")
    tab.wait_for("!window.isFirst && document.readyState == 'complete'")
    tab.value("history.back()")
    tab.wait_for("window.wasCached")
    tab.press("x")
    writable.wait_until('?d kg:action "reject" ; kg:rejectedName "Bellis fictissima"')


def test_the_editor_and_the_map_are_drawn(tab, library):
    tab.go(f"{library.url}/query?query=ASK")
    tab.wait_for("document.querySelector('.ace_gutter-cell.mistaken')")
    tab.go(f"{library.url}/map")
    tab.wait_for("document.querySelector('.map .borders')?.getTotalLength() > 100")
