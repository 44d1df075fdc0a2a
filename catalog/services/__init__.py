"""A module per outside service, each turning HTTP replies into Readings. All requests go through `client.Client`.

`lookup` finds papers by identifier. `orcid`, `dblp`, `openalex`, `zotero` and `bibliography_url` are sources that can
be followed: each has `fetch(client, address, state) -> Harvest`.
"""
