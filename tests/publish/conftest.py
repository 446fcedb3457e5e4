import shutil
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import kgbot
from benchmarks.loopback import free_port, running

VIRTUOSO_INI = """
[Database]
DatabaseFile = virtuoso.db
TransactionFile = virtuoso.trx
ErrorLogFile = virtuoso.log
TempStorage = TempDatabase
[TempDatabase]
DatabaseFile = temp.db
TransactionFile = temp.trx
[Parameters]
ServerPort = 127.0.0.1:{sql}
DisableUnixSocket = 1
NumberOfBuffers = 10000
[HTTPServer]
ServerPort = 127.0.0.1:{http}
ServerThreads = 4
[SPARQL]
ResultSetMaxRows = 10000
"""

# Quotes, a backslash, line ends of all kinds and markup: what serializations get wrong.
AWKWARD = (
    '=HYPERLINK("x") is no formula, and the yarrow (Achillea millefolium) grows\r\nby the '
    "<b> & \\u0041 \\ path ]]> of 'Mr. Ångström' 🌼\tthere.\r\n"
)


@pytest.fixture(scope="session")
def built(tmp_path_factory, examples):
    """The examples with every stage. Tests that change a workspace take `workspace`."""
    folder = tmp_path_factory.mktemp("publish")
    shutil.copytree(examples, folder / "examples")
    (folder / "examples/=awkward.txt").write_bytes(AWKWARD.encode())
    names = sorted(path.name for path in (folder / "examples").glob("*.txt"))
    rows = [f"{name},Book {n},A. Writer{n},{1880 + 5 * n}\n" for n, name in enumerate(names)]
    (folder / "books.csv").write_text("".join(["file,title,author,date\n", *rows]))
    stages, table = ("people", "places", "traits"), folder / "books.csv"
    report = kgbot.build(
        [folder / "examples"], folder / "kg", stages=stages, metadata=table, jobs=1
    )
    assert not report.problems
    return folder / "kg"


@pytest.fixture
def workspace(built, tmp_path):
    return shutil.copytree(built, tmp_path / "kg")


def program(name):
    path = shutil.which(name, path=str(Path(sys.executable).parent)) or shutil.which(name)
    return path or pytest.skip(f"the program {name} is not installed")


@pytest.fixture
def oxigraph(tmp_path_factory):
    """An empty Oxigraph server of the test's own."""
    port, folder = free_port(), tmp_path_factory.mktemp("oxigraph")
    command = [program("oxigraph"), "serve", "--location", "data", "--bind", f"127.0.0.1:{port}"]
    with running(command, port, folder) as url:
        yield url


@pytest.fixture(scope="session")
def virtuoso(tmp_path_factory):
    """A new Virtuoso database, whose administrator is dba with the password dba."""
    port, folder = free_port(), tmp_path_factory.mktemp("virtuoso")
    (folder / "virtuoso.ini").write_text(VIRTUOSO_INI.format(sql=free_port(), http=port))
    with running([program("virtuoso-t"), "+foreground"], port, folder) as url:
        yield url


@pytest.fixture
def web_server():
    """Serve `answer(request) -> (status, headers, body)` on loopback; `.seen` has the requests."""
    servers = []

    def start(answer):
        class Handler(BaseHTTPRequestHandler):
            def respond(self):
                self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                server.seen.append(self)
                status, headers, body = answer(self)
                self.send_response(status)
                for name, value in {**headers, "Content-Length": len(body)}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

            do_GET = do_POST = do_PUT = respond

            def log_message(self, *arguments):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.handle_error = lambda *arguments: None
        server.seen, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def relay():
    """Pass a request of `web_server` on to a real server, and give back its reply."""
    import requests

    def forward(request, url):
        kept = {name: request.headers[name] for name in ("Content-Type", "Accept")}
        reply = requests.request(
            request.command, url + request.path, data=request.body, headers=kept, timeout=60
        )
        return reply.status_code, {"Content-Type": reply.headers.get("Content-Type")}, reply.content

    return forward


HERB_BOOK = """\
Das Gänseblümchen (Bellis perennis) blüht auf jeder Wiese.

Die Blätter des Spitzwegerichs (Plantago lanceolata) heilen "alle" Wunden | sagt man.

Das Tausendblattkraut (Achillea millefolium) wächst am Wege.

Das Zauberglöckchenkraut (Atropa belladonna) ist giftig.

Im Walde steht auch die Rotbuche.
"""


@pytest.fixture(scope="session")
def herb_book_built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("herbs")
    (folder / "herbs.txt").write_text(HERB_BOOK, encoding="utf-8")
    (folder / "books.csv").write_text(
        "file,title,author,date,doi\nherbs.txt,=Kräuter & <Wurzeln>,A. Muster,1911,10.1234/kraut\n",
        encoding="utf-8",
    )
    kgbot.build(folder / "herbs.txt", folder / "kg", metadata=folder / "books.csv", jobs=1)
    return folder / "kg"


@pytest.fixture
def herb_book(herb_book_built, tmp_path):
    return shutil.copytree(herb_book_built, tmp_path / "kg")
