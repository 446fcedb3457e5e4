"""`kgbot serve`: the SPARQL endpoint, the JSON API and the pages."""
