from tests.following.aids import server
from tests.members.aids import benedek, desk, ilka, live, shelf

__all__ = ["benedek", "desk", "ilka", "live", "server", "shelf"]
