import csv
import gzip
import io
import lzma

import pyoxigraph
import pytest
import rdflib
from rdflib import RDF, SKOS, VOID, Namespace

import kgbot
from kgbot.building.build import remove
from kgbot.errors import UsageError
from kgbot.graph.vocabulary import KG as KG_ADDRESS
from kgbot.publish import dumps, stored_triples
from kgbot.publish.dumps import export
from kgbot.publish.validation import validate_dump
from kgbot.text.wordlists import word_lists
from kgbot.workspace.workspace import Workspace

KG, OA = Namespace(KG_ADDRESS), Namespace("http://www.w3.org/ns/oa#")
HERBAL = "examples/herbal.txt"


@pytest.fixture
def dump(built, tmp_path):
    """Export, check against the shapes, and parse with rdflib."""

    def run(folder=built, **choices):
        export(folder, tmp_path / "out.ttl", **choices)
        assert not validate_dump(tmp_path / "out.ttl").counts
        return rdflib.Graph().parse(tmp_path / "out.ttl")

    return run


def table(folder, path, **choices):
    export(folder, path, **choices)
    return list(csv.DictReader(io.StringIO(path.read_bytes().decode(), newline="")))


@pytest.mark.parametrize(
    ("name", "parser", "unpack"),
    [
        ("a.ttl", "turtle", bytes),
        ("a.nt.gz", "nt", gzip.decompress),
        ("a.nq", "nquads", bytes),
        ("a.RDF.xz", "xml", lzma.decompress),
        ("a.jsonld", "json-ld", bytes),
    ],
)
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_each_format_holds_the_stores_graph(built, tmp_path, name, parser, unpack):
    export(built, tmp_path / name)
    parsed = rdflib.Graph().parse(data=unpack((tmp_path / name).read_bytes()), format=parser)
    graph = kgbot.open(built)
    # Without blank nodes, graphs are isomorphic if they are equal.
    assert set(parsed) == set(graph.to_rdflib())
    assert len(parsed) == len(graph.store)
    assert any("grows\r\nby the <b>" in text for text in parsed.objects(None, KG.text))


def test_the_record_gives_each_triple_once_and_each_subject_in_one_chunk(built, monkeypatch):
    monkeypatch.setattr(stored_triples, "_LINES_A_RUN", 200)
    monkeypatch.setattr(stored_triples, "_LINES_A_CHUNK", 50)
    graph = kgbot.open(built)
    chunks = [chunk.splitlines() for chunk in stored_triples.stored_triples(graph)]
    assert sum(map(len, chunks)) == len(set().union(*chunks)) == len(graph.store)
    subjects = [{line.split()[0] for line in chunk} for chunk in chunks]
    assert sum(map(len, subjects)) == len(set().union(*subjects))


def test_a_document_filter_gives_what_a_build_of_that_document_counts(built, dump):
    part = dump(documents=["herbal.txt", "herb*"])
    mentions = Workspace.open(built).analysis(HERBAL).mentions
    assert [str(key) for key in part.objects(None, KG.key)] == [HERBAL]
    assert len(set(part.subjects(RDF.type, KG.Mention))) == len(mentions)
    for taxon in {mention.link.taxon for mention in mentions} - {None}:
        count = part.value(rdflib.URIRef(kgbot.open(built).iris.taxon(taxon.key)), KG.mentionCount)
        assert int(count) == sum(mention.link.taxon == taxon for mention in mentions)
    partition = part.value(None, VOID["class"], KG.Mention)
    assert int(part.value(partition, VOID.entities)) == len(mentions)
    ours = {o for o in part.objects() if isinstance(o, rdflib.URIRef) and "kgbot.example" in o}
    assert ours <= set(part.subjects())


def test_a_taxon_filter_takes_descendants_and_no_others(built, dump):
    part = dump(taxa=["asteraceae"])
    members = {row.taxon for row in kgbot.open(built).query("members-of-group", group="Asteraceae")}
    linked = {str(taxon) for taxon in part.objects(None, KG.taxon)}
    assert len(members) > 2
    assert {taxon for taxon in linked if not taxon.endswith("/Asteraceae")} == members
    assert all(part.value(m, KG.taxon) for m in part.subjects(RDF.type, KG.Mention))


def test_the_thesaurus_has_concepts_and_licences_but_no_documents(dump):
    graph = dump(profiles=["skos"])
    assert (None, SKOS.prefLabel, rdflib.Literal("Achillea millefolium")) in graph
    assert (None, rdflib.DCTERMS.license, None) in graph
    assert (None, RDF.type, VOID.Dataset) in graph
    assert "/document/" not in graph.serialize(format="nt")


def test_annotations_select_their_text(built, dump):
    graph, workspace = dump(profiles=["annotations"]), Workspace.open(built)
    targets = list(graph.objects(None, OA.hasTarget))
    assert len(targets) >= sum(entry.mentions for entry in workspace.documents()) > 0
    for target in targets:
        text = workspace.document(str(graph.value(graph.value(target, OA.hasSource), KG.key))).text
        selectors = graph.objects(target, OA.hasSelector)
        values = {p: o.toPython() for s in selectors for p, o in graph.predicate_objects(s)}
        start, end = values[OA.start], values[OA.end]
        assert text[start:end] == values[OA.exact]
        assert text[:start].endswith(values.get(OA.prefix, ""))
        assert text[end:].startswith(values.get(OA.suffix, ""))


@pytest.mark.parametrize("other", ["full", "annotations", "csv"])
def test_no_text_leaks_no_run_of_words(built, tmp_path, other):
    out = tmp_path / ("out.csv" if other == "csv" else "out.nt")
    export(built, out, profiles=["no-text"] + [other] * (other != "csv"))
    written = " ".join(out.read_text().replace("\\n", " ").replace("\\r", " ").split())
    assert "Achillea millefolium" in written
    passages = kgbot.open(built).query("SELECT ?text { ?passage kg:text ?text }")
    runs = {
        " ".join(words[start : start + 5])
        for words in (row.text.split() for row in passages)
        for start in range(len(words) - 4)
    }
    assert len(runs) > 200
    assert not [run for run in runs if run in written]


def test_no_text_drops_only_the_text(built, dump):
    whole, part = kgbot.open(built).to_rdflib(), dump(profiles=["no-text"])
    assert {predicate for _, predicate, _ in whole - part} == {KG.text, KG.heading}
    assert "kg:text" not in word_lists("kgbot.publish", "profiles")["unquoted"]


def test_tables_keep_text_from_becoming_a_formula(built, tmp_path):
    mentions = table(built, tmp_path / "m.csv")
    assert len(mentions) == sum(entry.mentions for entry in Workspace.open(built).documents())
    assert mentions[0]["sentence"].startswith(("'=HYPERLINK", "HYPERLINK"))
    assert not any(cell.startswith("=") for row in mentions for cell in row.values())
    taxa = {row["name"]: row for row in table(built, tmp_path / "taxa.csv")}
    yarrow = taxa["Achillea millefolium"]
    assert yarrow["family"] == "Asteraceae"
    assert int(yarrow["mentions"]) == sum(m["accepted_name"] == yarrow["name"] for m in mentions)
    some = table(built, tmp_path / "m.csv", taxa=["Achillea"], documents=[HERBAL])
    assert some == [m for m in mentions if m["document"] == HERBAL and "Achillea" in m["taxon"]]


@pytest.mark.parametrize(
    ("name", "column"), [("uses-1890.csv", "purpose"), ("houses.csv", "match")]
)
def test_a_file_gets_the_table_that_it_names(built, tmp_path, name, column):
    export(built, tmp_path / name)
    assert column in (tmp_path / name).read_text("utf-8-sig").partition("\n")[0].split(",")


def test_what_was_just_withheld_is_not_exported(workspace, tmp_path):
    decisions = Workspace.open(workspace).decisions
    decisions.withhold_name("yarrow", "A. Curator")
    decisions.withhold_document("examples/flora.txt", "A. Curator")
    export(workspace, tmp_path / "out.nt")
    written = (tmp_path / "out.nt").read_text().lower()
    assert HERBAL in written
    assert "flora.txt" not in written
    assert '"yarrow"' not in written and "the yarrow" not in written


def test_a_failure_leaves_the_old_file(built, tmp_path, monkeypatch):
    def fail(view, file, *rest):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    (tmp_path / "out.ttl.gz").write_text("old")
    monkeypatch.setattr(dumps, "write_rdf", fail)
    with pytest.raises(OSError, match="No space"):
        export(built, tmp_path / "out.ttl.gz")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.ttl.gz", "old")]


@pytest.mark.parametrize(
    ("name", "choices", "message"),
    [
        ("out.docx", {}, "which format"),
        ("missing/out.ttl", {}, "no folder"),
        ("out.ttl", {"taxa": ["Nonesuch"]}, "no taxon called"),
        ("out.ttl", {"documents": ["examples/herbl.txt"]}, "did you mean"),
        ("out.ttl", {"profiles": ["skos", "annotations"]}, "one profile"),
        ("out.nq", {"graph": "not an iri"}, "no IRI"),
    ],
)
def test_a_wrong_call_writes_nothing(built, tmp_path, name, choices, message):
    with pytest.raises(UsageError, match=message):
        export(built, tmp_path / name, **choices)
    assert not list(tmp_path.iterdir())


def test_commands(built, cli, tmp_path):
    exported = cli("export", "-", "-w", built, "--format", "nt", "--taxon", "Achillea")
    (tmp_path / "bad.nt").write_text(exported.stdout.replace("#prefLabel", "#altLabel"))
    checked = cli("validate", tmp_path / "bad.nt")
    assert checked.returncode == 1
    assert "skos:prefLabel sh:minCount 1" in checked.stdout


def test_a_dump_follows_the_store_through_changes(workspace, tmp_path):
    opened = Workspace.open(workspace)
    first, second = opened.analysis(HERBAL).mentions[:2]
    opened.decisions.confirm(opened.document(HERBAL), first, "A. Curator")
    opened.decisions.reject(opened.document(HERBAL), second, "A. Curator")
    remove(["examples/flora.txt"], workspace)
    export(workspace, tmp_path / "out.nt")
    written = sorted(map(str, pyoxigraph.parse(path=tmp_path / "out.nt")))
    assert written == sorted(map(str, kgbot.open(workspace).store))


def test_neither_an_input_nor_the_workspace_is_overwritten(built, tmp_path):
    (tmp_path / "link.ttl").symlink_to(built.parent / HERBAL)
    targets = {
        built.parent / "books.csv": "built from",
        built.parent / HERBAL: "built from",
        tmp_path / "link.ttl": "built from",
        built / "kgbot.sqlite": "inside a workspace",
    }
    for path, message in targets.items():
        before = path.read_bytes()
        with pytest.raises(UsageError, match=message):
            export(built, path, form="CSV")
        assert path.read_bytes() == before
