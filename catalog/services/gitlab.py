"""A file of a private GitLab repository. GitLab takes a token in its files API, and not at the file's own address."""

import re
from urllib.parse import quote

import httpx

from .contract import ServiceError

_MAX_BRANCH_PARTS = 3
_RAW_FILE = re.compile(r"/(?P<project>.+?)/-/raw/(?P<branch_and_file>[^/]+/.+)")
_FILES_API = re.compile(r".*/api/v4/projects/.+/repository/files/.+/raw")
_TOKEN_PARAMETERS = ("private_token", "access_token")


def token_in(url: httpx.URL) -> str:
    """Return the token in the address of a file at GitLab, or "" if it has none or is another kind of address."""
    if not (_RAW_FILE.fullmatch(url.path) or _FILES_API.fullmatch(url.path)):
        return ""
    token = next(filter(None, [*map(url.params.get, _TOKEN_PARAMETERS), url.password, url.username]), "").strip()
    if not (token.isascii() and token.isprintable()):
        raise ServiceError("The token in the address has characters that no token of GitLab has. Copy it again.")
    return token


def api_urls(url: httpx.URL) -> list[str]:
    """Return the addresses, without the token, at which the files API may have the file, the likeliest first.

    There are several, since a file's own address does not show where the name of a branch with slashes ends.
    """
    bare = url.copy_with(userinfo=b"", fragment=None)
    for parameter in _TOKEN_PARAMETERS:
        bare = bare.copy_remove_param(parameter)
    if not (found := _RAW_FILE.fullmatch(url.path)):
        return [str(bare)]
    files = f"{url.scheme}://{url.netloc.decode()}/api/v4/projects/{quote(found['project'], safe='')}/repository/files"
    parts = found["branch_and_file"].split("/")
    splits = (("/".join(parts[:cut]), "/".join(parts[cut:])) for cut in range(1, len(parts))[:_MAX_BRANCH_PARTS])
    return [f"{files}/{quote(file, safe='')}/raw?ref={quote(branch, safe='')}" for branch, file in splits]
