"""Against a real SPARQL server on loopback. The item numbers and outside ids are made up."""

import time

import pytest
import requests

import kgbot
from kgbot.backbone.installed import installed_checklists
from kgbot.errors import ServiceError, UsageError
from kgbot.publish.names.proposals import gather
from kgbot.publish.wikidata.checklist import install_wikidata
from kgbot.publish.wikidata.service import QueryService
from kgbot.publish.wikidata.statements import compare, write
from kgbot.workspace.workspace import Workspace

PREFIXES = """PREFIX wd: <http://www.wikidata.org/entity/>
PREFIX wdt: <http://www.wikidata.org/prop/direct/> PREFIX p: <http://www.wikidata.org/prop/>
PREFIX ps: <http://www.wikidata.org/prop/statement/>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
"""


def insert(server, triples):
    update = f"{PREFIXES} INSERT DATA {{ {triples} }}"
    requests.post(server + "/update", data={"update": update}).raise_for_status()


def ncbi(name):
    return dict(kgbot.link(name).taxon.ids)["ncbi"]


@pytest.fixture
def wikidata(oxigraph):
    insert(
        oxigraph,
        f"""
        wd:Q1 wdt:P225 "Bellis perennis" ; wdt:P685 "{ncbi("Bellis perennis")}" ;
            wdt:P1843 "Gänseblümchen"@de, "pratolina comune"@it, "tusensköna"@sv ;
            rdfs:label "Pâquerette vivace (espèce)"@fr, "Bellis perennis"@it ;
            wdt:P10585 "COL1" ; wdt:P846 "11", "12" ; wdt:P961 "1-1" .
        wd:Q2 wdt:P225 "Plantago lanceolata" ; wdt:P685 "{ncbi("Plantago lanceolata")}" ;
            wdt:P1843 "Spitzwegerich"@en .
        wd:Q3 wdt:P225 "Achillea millefolium" ; wdt:P685 "{ncbi("Achillea millefolium")}" .
        wd:Q4 wdt:P225 "Achillea ptarmica" ; wdt:P685 "{ncbi("Achillea millefolium")}" .
        wd:Q5 wdt:P225 "Atropa baetica" ; wdt:P685 "{ncbi("Atropa belladonna")}" .
        wd:Q6 wdt:P225 "Morus" ; wdt:P1843 "Tölpelvogel"@de .
        wd:Q7 wdt:P225 "Morus" ; wdt:P961 "7-1" ; wdt:P1843 "Seidenraupenbaum"@de .
        """,
    )
    return oxigraph


def new(folder, service):
    return {item for item, _ in compare(gather(folder), service, folder).new}


def test_a_second_run_proposes_nothing(herb_book, wikidata, tmp_path, cli, web_server, relay):
    proxy = web_server(lambda request: relay(request, wikidata))

    def run():
        options = "--endpoint", proxy.url + "/query", "--contact", "jörg@example.org"
        done = cli("enrich", "wikidata", "-w", herb_book, *options, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return [line.split("\t") for line in (tmp_path / "wikidata.qs").read_text().splitlines()]

    yarrow, plantain = run()
    assert yarrow == [
        *("Q3", "P1843", 'de:"Tausendblattkraut"', "S356", '"10.1234/KRAUT"'),
        *("S1476", 'de:"=Kräuter & <Wurzeln>"', "S2093", '"A. Muster"'),
        *("S577", "+1911-00-00T00:00:00Z/9"),
        *("S1683", 'de:"Das Tausendblattkraut (Achillea millefolium) wächst am Wege."'),
    ]
    assert plantain[:3] == ["Q2", "P1843", 'de:"Spitzwegerich"']
    assert plantain[-1].endswith("heilen 'alle' Wunden ¦ sagt man.\"")
    report = (tmp_path / "wikidata-report.html").read_text()
    assert "&lt;Wurzeln&gt;" in report and "no item has both an id" in report
    assert all("rg@example.org" in request.headers["User-Agent"] for request in proxy.seen)
    insert(wikidata, f"wd:Q3 wdt:P1843 {yarrow[2][3:]}@de .")
    # A deprecated statement has no direct triple, and was turned down before.
    insert(wikidata, 'wd:Q2 p:P1843 wd:S1 . wd:S1 ps:P1843 "Spitz-Wegerich"@de .')
    asked = len(proxy.seen)
    assert run() == []
    assert len(proxy.seen) == asked + 1


def test_through_429s_and_time_outs(herb_book, wikidata, web_server, relay):
    times = []

    def answer(request):
        times.append(time.monotonic())
        status, headers, body = relay(request, wikidata)
        if len(times) == 2:
            time.sleep(1.5)
        faults = {
            1: (429, {"Retry-After": "1"}, b"Too many requests"),
            3: (500, {}, b"java.util.concurrent.TimeoutException"),
            5: (200, headers, body[:-3] + b"java.util.concurrent.TimeoutException"),
            7: (503, {}, b""),
        }
        return faults.get(len(times), (status, headers, body))

    service = QueryService(web_server(answer).url + "/query", None, timeout=1, pause=0.01)
    assert new(herb_book, service) == {"Q2", "Q3"}
    assert times[1] - times[0] >= 1


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((429, {"Retry-After": "3600"}, b""), "60 minutes"),
        ((504, {}, b""), "try again later"),
        ((403, {}, b""), "refused"),
        ((200, {}, b"<html>"), "no SPARQL endpoint"),
        ((200, {}, b'{"results": {"bindings": [7]}}'), "no SPARQL endpoint"),
        ((200, {}, b'{"results": {"bindings": [{"a": {"value": "x"}}]}}'), "lacks"),
    ],
)
def test_a_service_that_fails_changes_nothing(herb_book, web_server, reply, message):
    service = QueryService(web_server(lambda request: reply).url, None, pause=0.001)
    with pytest.raises(ServiceError, match=message):
        new(herb_book, service)
    with pytest.raises(ServiceError, match=message):
        install_wikidata(herb_book, service, ["de"], ["Bellis"])
    assert not installed_checklists(herb_book)


def test_wikidata_itself_is_not_asked_without_a_contact():
    with pytest.raises(UsageError, match="--contact"):
        QueryService(None, " ")


def test_install(wikidata, tmp_path, cli):
    options = "--endpoint", wikidata + "/query", "--taxon", "Bellis", "--taxon", "Moraceae"
    done = cli("backbone", "install", "wikidata", "--lang", "de,fr,it", *options, cwd=tmp_path)
    assert "4 vernacular names, and the ids of 2 taxa" in done.stdout, done.stderr
    folder = tmp_path / "kg"
    daisy = kgbot.link("pâquerettes vivaces", "fr", workspace=folder).taxon
    assert daisy.name == "Bellis perennis"
    assert {("col", "COL1"), ("ipni", "1-1")} <= set(daisy.ids)
    assert "gbif" not in dict(daisy.ids)
    assert kgbot.link("Seidenraupenbaum", "de", workspace=folder).accepted_name == "Morus"
    assert kgbot.link("Tölpelvogel", "de", workspace=folder).taxon is None


@pytest.mark.parametrize("spelling", ["Mentha ×piperita", "Mentha × piperita"])
def test_a_hybrid_is_found_with_or_without_a_space(oxigraph, tmp_path, spelling):
    insert(oxigraph, f'wd:Q8 wdt:P225 "{spelling}" ; wdt:P1843 "pepparmynta"@sv .')
    folder = Workspace.create(tmp_path / "kg").folder
    install_wikidata(folder, QueryService(oxigraph + "/query", None), ["swe"], ["Mentha"])
    assert kgbot.link("pepparmynta", "sv", workspace=folder).accepted_name == "Mentha × piperita"


@pytest.mark.parametrize(("given", "written"), [("swe", "sv"), ("qqz", "und")])
def test_a_title_has_a_language_that_wikidata_takes(wikidata, tmp_path, given, written):
    (tmp_path / "a.txt").write_text("Das Tausendblattkraut (Achillea millefolium) wächst am Wege.")
    (tmp_path / "a.csv").write_text(f"file,title,language\na.txt,Flora,{given}\n")
    kgbot.build(tmp_path / "a.txt", kg := tmp_path / "kg", metadata=tmp_path / "a.csv", jobs=1)
    result = compare(gather(kg), QueryService(wikidata + "/query", None), kg)
    write(result, tmp_path / "out.qs", tmp_path / "out.html", quotes=False)
    assert (tmp_path / "out.qs").read_text().endswith(f'\tS1476\t{written}:"Flora"\n')
