import pytest

from kgbot.extract.people.memory import MEMORY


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


def test_a_surname_counts_only_after_its_introduction(analyse):
    text = "Anderegg ging voran. Dann kam Melchior Anderegg zurück. Anderegg war müde."
    people = analyse(text).people
    assert [(p.start, p.name) for p in people] == [
        (30, "Melchior Anderegg"),
        (56, "Melchior Anderegg"),
    ]


@pytest.mark.parametrize(("gap", "mentions"), [(MEMORY - 5, 2), (MEMORY + 5, 1)])
def test_a_surname_is_forgotten_after_a_stretch_without_it(analyse, gap, mentions):
    text = "Mr. Hadow came with us. " + "The snow was deep. " * gap + "Then Hadow slipped."
    assert len(analyse(text).people) == mentions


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
