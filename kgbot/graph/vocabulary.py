"""The namespaces of the graph. ontology/kgbot.ttl defines the terms of `kg:`."""

from urllib.parse import quote

from kgbot.records import Taxon

KG = "https://w3id.org/kgbot/ontology#"

PREFIXES = {
    "kg": KG,
    "bibo": "http://purl.org/ontology/bibo/",
    "dcterms": "http://purl.org/dc/terms/",
    "dwc": "http://rs.tdwg.org/dwc/terms/",
    "geo": "http://www.w3.org/2003/01/geo/wgs84_pos#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "skosxl": "http://www.w3.org/2008/05/skos-xl#",
    "void": "http://rdfs.org/ns/void#",
    "wd": "http://www.wikidata.org/entity/",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}

IPNI_LSID = "urn:lsid:ipni.org:names:"
# Where a taxon's id in each scheme leads.
ID_ADDRESSES = {
    "col": "https://www.catalogueoflife.org/data/taxon/",
    "gbif": "https://www.gbif.org/species/",
    "inat": "https://www.inaturalist.org/taxa/",
    "inaturalist": "https://www.inaturalist.org/taxa/",
    "ipni": "https://www.ipni.org/n/",
    "ncbi": "http://purl.obolibrary.org/obo/NCBITaxon_",
    "powo": f"https://powo.science.kew.org/taxon/{IPNI_LSID}",
    "wfo": "https://list.worldfloraonline.org/",
    "wikidata": PREFIXES["wd"],
}


def id_addresses(taxon: Taxon) -> list[tuple[str, str]]:
    """The scheme and the address of each of the taxon's ids that leads somewhere."""
    known = ((scheme, identifier) for scheme, identifier in taxon.ids if scheme in ID_ADDRESSES)
    return [(scheme, ID_ADDRESSES[scheme] + quote(own, safe=":")) for scheme, own in known]


def expand(name: str) -> str:
    """The IRI of a prefixed name, such as "skos:broader"."""
    prefix, _, local = name.partition(":")
    return PREFIXES[prefix] + local
