"""The service description, as a query, since it includes what the graph says of itself."""

from pyoxigraph import NamedNode

from kgbot.server.negotiation import RDF_FORMATS, RESULT_FORMATS
from kgbot.server.settings import Access
from kgbot.server.sparql.evaluation import Query

_DESCRIPTION = """
PREFIX sd: <http://www.w3.org/ns/sparql-service-description#>
PREFIX void: <http://rdfs.org/ns/void#>
CONSTRUCT {{
    {endpoint} a sd:Service ; sd:endpoint {endpoint} ; sd:supportedLanguage sd:SPARQL11Query ;
        sd:resultFormat {formats} ; sd:defaultDataset {dataset} {features} .
    {dataset} a sd:Dataset ; sd:defaultGraph ?graph .
    ?graph a sd:Graph ; void:sparqlEndpoint {endpoint} ; ?property ?value .
    ?value ?detail ?fact .
}} WHERE {{
    ?graph a void:Dataset ; ?property ?value
    OPTIONAL {{ ?value ?detail ?fact }}
}}
"""


def describe_service(endpoint: str, access: Access) -> Query:
    formats = {form.iri for form in RESULT_FORMATS.values()}
    formats |= {form.iri for form in RDF_FORMATS.values()}
    return Query(
        _DESCRIPTION.format(
            endpoint=NamedNode(endpoint),
            dataset=NamedNode(f"{endpoint}#dataset"),
            formats=", ".join(f"<{iri}>" for iri in sorted(formats)),
            features="; sd:feature sd:BasicFederatedQuery" if access.federation else "",
        )
    )
