"""The pages that visitors see. Each view parses the request, calls one function and renders."""
