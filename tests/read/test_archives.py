import gzip
import io
import tarfile

from hypothesis import given
from hypothesis import strategies as st


def test_bad_members_lose_no_others(outcome, zipped):
    members = {
        "bad.xml": "<TEI>",
        "sub/a.txt": "Rosa",
        "__MACOSX/._a.txt": b"\0",
        "inner.zip": zipped({"b.html.gz": gzip.compress(b"<p>Iris</p>")}),
    }
    documents, (problem,) = outcome(zipped(members), "p.zip")
    texts = {key: document.text for key, document in documents.items()}
    assert texts == {"p.zip/sub/a.txt": "Rosa", "p.zip/inner.zip/b.html.gz": "Iris"}
    assert problem.startswith("p.zip/bad.xml: it is not well-formed XML")


def test_a_packed_tar(read):
    stream, member = io.BytesIO(), tarfile.TarInfo("./a.txt")
    member.size = 4
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(b"Rosa"))
    document = read(stream.getvalue(), "p.tgz")
    assert (document.key, document.text) == ("p.tgz/a.txt", "Rosa")


def test_expansion_and_nesting_are_limited(outcome, zipped):
    blanks = b" " * (65 << 20)
    assert "unpacks to more" in outcome(zipped({"a.txt": blanks}), "p.zip")[1][0]
    assert "unpacks to more" in outcome(gzip.compress(blanks, 6), "a.txt.gz")[1][0]
    nested = zipped({"a.txt": "Rosa"})
    for _ in range(3):
        nested = zipped({"p.zip": nested})
    assert "nested more than 3" in outcome(nested, "p.zip")[1][0]


@given(place=st.integers(0, 400), byte=st.integers(0, 255), cut=st.booleans())
def test_damage_is_reported_and_never_raised(outcome, zipped, place, byte, cut):
    content = bytearray(zipped({"a.txt": "Rosa " * 20, "b.gz": gzip.compress(b"Iris", mtime=0)}))
    place %= len(content)
    content[place] = byte
    documents, problems = outcome(bytes(content[:place] if cut else content), "p.zip")
    assert documents or problems
    assert not any("reader failed" in problem for problem in problems)
