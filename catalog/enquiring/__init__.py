"""Asking Crossref and OpenAlex about listed papers. What they say is kept apart until an editor accepts it.

`running` carries an enquiry on in short turns. `crossref_matches` and `openalex_facts` put the questions, and turn the
stored answers into imports. `judging` decides whether a search result is the paper.
"""
