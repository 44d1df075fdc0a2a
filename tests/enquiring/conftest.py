from tests.following.aids import server

__all__ = ["server"]
