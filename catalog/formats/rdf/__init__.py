"""RDF: `syntaxes` parses a file into a graph, `reading` finds the Records in a graph, and `writing` is its inverse."""
