import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgbot.names.parser import ParsedName, parse_name, read_name
from kgbot.text.joints import few_words


@pytest.mark.parametrize(
    ("string", "name", "authorship"),
    [
        ("Bellis", "Bellis", None),
        ("Bellis L.", "Bellis", "L."),
        ("Bellis Linnaeus", "Bellis", "Linnaeus"),
        ("bellis perennis", "Bellis perennis", None),
        ("BELLIS PERENNIS L.", "Bellis perennis", "L."),
        ("Atropa Belladonna L.", "Atropa belladonna", "L."),
        ("Aloe vera (L.) Burm.f.", "Aloe vera", "(L.) Burm.f."),
        ("Aloe vera (L.) Burm. f.", "Aloe vera", "(L.) Burm. f."),
        ("Abies alba Mill., 1768", "Abies alba", "Mill., 1768"),
        ("A. pàtens, Sulliv.", "A. patens", "Sulliv."),
        ("Agapanthus L'Hér.", "Agapanthus", "L'Hér."),
        ("Rhamnus alnifolia L'Hér.", "Rhamnus alnifolia", "L'Hér."),
        ("Solanum fictum D'Arcy", "Solanum fictum", "D'Arcy"),
        ("U.urens", "U. urens", None),
        ("Ch. album", "Ch. album", None),
        ("Capsella bursa-pastoris (L.) Medik.", "Capsella bursa-pastoris", "(L.) Medik."),
        ("Arctostaphylos Uva-ursi", "Arctostaphylos uva-ursi", None),
        ("Poa annua de Wild. & T.Durand", "Poa annua", "de Wild. & T.Durand"),
        ("Poa alpina L. ssp. vivipara (L.) Arc.", "Poa alpina subsp. vivipara", "(L.) Arc."),
        ("Rosa gallica L. f. alba", "Rosa gallica f. alba", None),
        ("Acer rubrum drummondii", "Acer rubrum drummondii", None),
        ("Mentha x piperita L.", "Mentha × piperita", "L."),
        ("×Fatshedera lizei", "× Fatshedera lizei", None),
        ("Iris xiphium", "Iris xiphium", None),
        ("Salix alba × fragilis", "Salix alba × Salix fragilis", None),
        ("Salix alba L. x S. fragilis L.", "Salix alba × S. fragilis", None),
        ("Begonia sect. Petermannia", "Begonia sect. Petermannia", None),
        ("Cucumis melo f. major Chakrav.", "Cucumis melo f. major", "Chakrav."),
        ("Noallia incarnata Buc'hoz", "Noallia incarnata", "Buc'hoz"),
        ("Napoleonaea le-testui Pellegr.", "Napoleonaea le-testui", "Pellegr."),
        ("Sorbus pygmaea hort.", "Sorbus pygmaea", "hort."),
        ("Onocleaceae Pichi Sermolli", "Onocleaceae", "Pichi Sermolli"),
        ("Coptidoideae Tamura", "Coptidoideae", "Tamura"),
        ("Chorisporeae Ledebour, C.A. Meyer", "Chorisporeae", "Ledebour, C.A. Meyer"),
        ("Isoëtes lacustris", "Isoëtes lacustris", None),
    ],
)
def test_name_and_authorship(string, name, authorship):
    assert parse_name(string) == ParsedName(name, authorship)


@pytest.mark.parametrize(
    ("string", "expected"),
    [
        ("Rosa 'New Dawn'", ParsedName("Rosa", cultivar="New Dawn")),
        ("Vitis vinifera L. cv. Merlot", ParsedName("Vitis vinifera", "L.", "Merlot")),
        ("Carex cf. flava", ParsedName("Carex flava", qualifier="cf.")),
        ("cf. Carex flava", ParsedName("Carex flava", qualifier="cf.")),
        ("Rubus fruticosus agg.", ParsedName("Rubus fruticosus", qualifier="agg.")),
        ("Festuca ovina L. s. l.", ParsedName("Festuca ovina", "L.", qualifier="s.l.")),
        ("Festuca ovina sensu stricto", ParsedName("Festuca ovina", qualifier="s.str.")),
        ("Poa annua s.l.", ParsedName("Poa annua", qualifier="s.l.")),
        ("Poa annua s.str.", ParsedName("Poa annua", qualifier="s.str.")),
        ("quercus robur l.", ParsedName("Quercus robur", "L.")),
        ("Vaccinium spp.", ParsedName("Vaccinium", qualifier="spp.")),
        ("Poa ficta Li & Wu, sp. nov.", ParsedName("Poa ficta", "Li & Wu", act="sp. nov.")),
        ("Poa ficta n. sp.", ParsedName("Poa ficta", act="sp. nov.")),
        ("Poa ficta comb. et stat. nov.", ParsedName("Poa ficta", act="comb. et stat. nov.")),
    ],
)
def test_further_fields(string, expected):
    assert parse_name(string) == expected


@pytest.mark.parametrize("string", ["", "  ", "1234", "(?)", "Poa " * 200])
def test_what_is_no_name(string):
    assert parse_name(string) is None


PIECES = """Poa alba L . ( ) f var x X × & ex Mill ' " – cf sp spp nov , de - s l 1900 12 ALBA Abies
Poaceae auct non sensu incl Sp Pl form v cv agg sect emend hort : ? A grows"""
pieces = st.lists(
    st.tuples(st.sampled_from(PIECES.split()), st.sampled_from([" ", " ", ""])).map("".join),
    max_size=30,
).map("".join)


@given(st.text() | pieces)
def test_any_string_gives_a_name_or_none(string):
    parsed = parse_name(string)
    assert parsed is None or parsed.name == parsed.name.strip() != ""


@given(pieces, st.integers(1, 8), st.integers(1, 30), st.sampled_from(["de", "en"]))
def test_a_reading_stays_within_its_tokens(string, proper, free, language):
    words, glued = few_words(string)
    reading = read_name(words, glued, proper, free, language)
    assert reading is None or 0 < reading.length <= reading.extent <= len(words)


@given(
    family=st.sampled_from(["", "Rosaceae ", "ROSACEAE: "]),
    genus=st.from_regex(r"[B-DF-H][aeiou][lmnrt]{2}(a|um|opsis)", fullmatch=True),
    sign=st.sampled_from(["", "x ", "X ", "×", "× "]),
    epithet=st.from_regex(r"[b-df-h][aeiou][lmnrt]{2}(ata|ensis|ii|ox)", fullmatch=True),
    case=st.sampled_from([str.lower, str.capitalize]),
    lower=st.sampled_from(["", "ssp.", "subspecies", "spp.", "L. subsp."]),
    authorship=st.sampled_from(["L.", "(L.) Mill.", "A.Gray", "Hook.f. & Thomson"]),
    remark=st.sampled_from(["", " (Rosaceae)", ", Sp. Pl. 2: 886 (1753)", " (incl. R. alba)"]),
)
def test_a_name_is_read_back_however_it_is_written(
    family, genus, sign, epithet, case, lower, authorship, remark
):
    below = lower and f" {lower} minor"
    parsed = parse_name(f"{family}{genus} {sign}{case(epithet)}{below} {authorship}{remark}")
    name = f"{genus} {sign and '× '}{epithet}{lower and ' subsp. minor'}"
    assert parsed == ParsedName(name, authorship)
