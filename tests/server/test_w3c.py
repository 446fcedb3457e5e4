"""The W3C's protocol tests. Those of updates are run too, and must all be refused."""

import pyoxigraph
import rdflib
from rdflib.collection import Collection

from kgbot.workspace.workspace import Workspace

MF = rdflib.Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#")
HT = rdflib.Namespace("http://www.w3.org/2011/http#")
CNT = rdflib.Namespace("http://www.w3.org/2011/content#")
UT = rdflib.Namespace("http://www.w3.org/2009/sparql/tests/test-update#")


def preload(manifest, folder, workspace):
    store = pyoxigraph.Store(str(Workspace.open(workspace).snapshot))
    for data in manifest.objects(None, UT.graphData):
        file = folder / manifest.value(data, UT.graph).rpartition("/")[2]
        name = pyoxigraph.NamedNode(str(manifest.value(data, rdflib.RDFS.label)))
        store.load(path=file, to_graph=name)
    store.flush()


def send(manifest, request, server):
    headers = {
        str(manifest.value(header, HT.fieldName)): str(manifest.value(header, HT.fieldValue))
        for headers in manifest.objects(request, HT.headers)
        for header in Collection(manifest, headers)
    }
    data = None
    if body := manifest.value(request, HT.body):
        data = manifest.value(body, CNT.chars).encode(manifest.value(body, CNT.characterEncoding))
    method, path = (str(manifest.value(request, key)) for key in (HT.methodName, HT.absolutePath))
    return server.request(method, path, headers=headers, data=data)


def check(manifest, expected, response, name):
    classes = {status[-3] for status in manifest.objects(expected, MF.expectedStatus)}
    assert str(response.status_code)[0] in classes, name
    media_type, form = (
        response.headers["Content-Type"],
        str(manifest.value(expected, MF.expectedFormat)),
    )
    if form == "RDF":
        list(pyoxigraph.parse(response.content, pyoxigraph.RdfFormat.from_media_type(media_type)))
    elif form in ("boolean", "tabular"):
        results = pyoxigraph.parse_query_results(
            response.content, pyoxigraph.QueryResultsFormat.from_media_type(media_type)
        )
        assert isinstance(results, pyoxigraph.QueryBoolean) == (form == "boolean"), name
        if (answer := manifest.value(expected, MF.expectedBoolean)) is not None:
            assert bool(results) == answer.toPython(), name


def test_protocol(data, copy_workspace, serving):
    folder, workspace = data / "w3c-sparql11" / "protocol", copy_workspace()
    manifest = rdflib.Graph().parse(folder / "manifest.ttl")
    preload(manifest, folder, workspace)
    passed, refused = 0, 0
    with serving(workspace, "--workers", 2) as server:
        for test, action in manifest.subject_objects(MF.action):
            request = Collection(manifest, manifest.value(action, HT.requests))[0]
            response = send(manifest, request, server)
            if "update" in test.fragment:
                assert 400 <= response.status_code < 500, test
                refused += 1
            else:
                check(manifest, manifest.value(request, HT.resp), response, test)
                passed += 1
    assert (passed, refused) == (20, 14)
