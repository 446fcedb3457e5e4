import pytest


@pytest.mark.parametrize(
    ("text", "name", "title"),
    [
        ("Am Abend traf Herr Zgraggen bei uns ein.", "Zgraggen", "Herr"),
        ("Die Messung stammt von Prof. Dr. A. Heim.", "A. Heim", "Prof. Dr."),
        ("Den Weg baute Ingenieur Imfeld im folgenden Jahr.", "Imfeld", "Ingenieur"),
        ("Mit uns kam Major Stutzenegger, der den Weg kannte.", "Stutzenegger", "Major"),
        ("Das schrieb Dr. med. Huber in seinem Bericht.", "Huber", "Dr. med."),
        ("Gestern hat uns Herr König besucht.", "König", "Herr"),
        ("Das Buch schrieb Alexander von Humboldt im Alter.", "Alexander von Humboldt", None),
        ("We were joined by Mr. Thistlewood, who had a rope.", "Thistlewood", "Mr."),
        ("The rope was held by Jean-Antoine Carrel all day.", "Jean-Antoine Carrel", None),
        ("We hired the guide Ulrich Lauener for a week.", "Ulrich Lauener", "guide"),
    ],
)
def test_a_title_function_or_given_name_introduces_a_person(analyse, text, name, title):
    assert [(p.text, p.title) for p in analyse(text).people] == [(name, title)]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("The tree was sent to Rudolph II. by his envoy.", ["Rudolph II."]),
        ("Den Wald ließ Otto der Große roden.", ["Otto der Große"]),
        ("The seeds were collected by de Lessert in the spring.", ["de Lessert"]),
        ("This is stated by Cardinal Bembo in a letter.", ["Bembo"]),
        ("To Sowerby I owe the drawing.", ["Sowerby"]),
        ("The berries are ripe by St. Matthew's Day.", []),
    ],
)
def test_a_name_takes_in_its_particle_number_or_epithet(analyse, text, names):
    assert [person.text for person in analyse(text).people] == names


def test_a_surname_counts_also_before_its_introduction(analyse):
    text = "Anderegg ging voran. Dann kam Melchior Anderegg zurück. Anderegg war müde."
    assert [p.name for p in analyse(text).people] == ["Melchior Anderegg"] * 3


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Dioscorides gave the juice of fennel for sore eyes.", "Dioscorides"),
        ("Den Fenchel lobte Dioskurides als Mittel für die Augen.", "Dioscorides"),
        ("Pline parle du fenouil dans son histoire.", "Pliny the Elder"),
        ("Das steht bei Plinius, der den Fenchel kannte.", "Pliny the Elder"),
        ("The daisy was known to Linnæus, who drew it.", "Carl Linnaeus"),
        ("Carl von Linné kannte den Fenchel gut.", "Carl Linnaeus"),
        ("Den Fenchel empfahl der Arzt Claudius Galenos.", "Galen"),
        ("Gerard grew the daisy in his garden.", "John Gerard"),
        ("The daisy is praised by Culpeper for wounds.", "Nicholas Culpeper"),
    ],
)
def test_an_authority_has_one_name_in_all_documents(analyse, text, name):
    analysis = analyse(text)
    assert [(p.name, p.well_known) for p in analysis.people] == [(name, True)]
    assert analysis.places == ()


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("We dined with Parkinson, who told us of his voyage.", "Parkinson"),
        ("The daisy was sent to us by Mr. Parkinson.", "Parkinson"),
        ("The daisy was drawn by Sydney Parkinson.", "Sydney Parkinson"),
    ],
)
def test_an_authoritys_namesake_is_not_taken_for_them(analyse, text, name):
    assert [(p.name, p.well_known) for p in analyse(text).people] == [(name, False)]


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("Gerard calls the foxglove (Digitalis purpurea) fairy thimbles.", "Gerard"),
        ("According to Turner, Digitalis purpurea is called foxglove.", "Turner"),
        ("Digitalis purpurea is called foxglove by Turner.", "Turner"),
        ("Turner praises the herb.----Digitalis purpurea is called foxglove.", None),
        ("In the garden of Mr. Turner grew Digitalis purpurea, called foxglove.", None),
    ],
)
def test_a_folk_name_stands_on_the_word_of_the_person_cited(analyse, text, cited):
    cites = [name.authority for name in analyse(text).folk_names]
    assert {span and text[span.start : span.end] for span in cites} == {cited}


def test_a_capitalised_common_word_is_no_person(analyse):
    text = "But Reason tells us otherwise, and Vegetation obeys. The reason of vegetation is plain."
    assert analyse(text).people == ()


def test_a_surname_alone_is_not_given_to_a_brother_named_once(analyse):
    text = "I engaged Michel Croz. Michel Croz was strong. With him came Jean Croz. "
    text += "The snow was deep. " * 5 + "Then Croz cut the steps."
    assert analyse(text).people[-1].name == "Michel Croz"


def test_variants_are_one_person_under_the_fullest_name(analyse):
    text = (
        "We met Dr. Tyndall at noon. J. Tyndall had the map, and John Tyndall was right. "
        "We followed Tyndall's advice."
    )
    assert [p.name for p in analyse(text).people] == ["John Tyndall"] * 4


def test_a_german_genitive_is_the_same_person(analyse):
    people = analyse("Wir trafen Oswald Imfeld im Sommer. Das war Imfelds letzte Reise.").people
    assert [(p.text, p.name) for p in people] == [
        ("Oswald Imfeld", "Oswald Imfeld"),
        ("Imfelds", "Oswald Imfeld"),
    ]


def test_namesakes_stay_apart(analyse):
    text = "I engaged Michel Croz and Jean Croz for the season. Later Michel Croz left us."
    assert [p.name for p in analyse(text).people] == ["Michel Croz", "Jean Croz", "Michel Croz"]


def test_a_surname_that_is_a_noun_stays_a_noun(analyse):
    text = "Wir besuchten Herrn Fischer. Am See sass ein Fischer mit seinem Netz."
    assert [p.start for p in analyse(text).people] == [20]


@pytest.mark.parametrize(
    "text",
    [
        "Here grows Aster laevis A. Gray in plenty.",
        "Häufig ist Banksia serrata R. Br. an der Küste.",
        "We saw Picea abies (L.) H. Karst. and Abies alba Mill. there.",
    ],
)
def test_the_author_of_a_taxon_name_is_no_person(analyse, text):
    analysis = analyse(text)
    assert analysis.mentions
    assert analysis.people == ()


def test_an_introduced_person_is_still_no_mention_as_an_author(analyse):
    text = "Philip Miller kept the garden. He grew Abies alba Miller there."
    assert [p.start for p in analyse(text).people] == [0]
