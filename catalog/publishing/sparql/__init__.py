"""The SPARQL endpoint: a snapshot of the public triples, and queries in a process that can be killed."""
