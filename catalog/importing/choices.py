"""What an editor can decide in a preview."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any, Self

VERSION = 1


class Target(StrEnum):
    """What the values of an unknown field can be taken for."""

    TOPICS = "topics"
    PROJECTS = "projects"
    MEMBERS = "members"
    MEMBERS_OR_PROJECTS = "members-or-projects"


class Action(StrEnum):
    """For one record."""

    LEAVE_OUT = "leave-out"
    HIDE = "hide"
    INCLUDE = "include"  # Though it was deleted, rejected or left out, or is a container.
    SAME = "same"
    DIFFERENT = "different"


NO_MEMBER = "no-member"


@dataclass(slots=True)
class Rules:
    """For all the records of a source, and remembered for its next import.

    A condition is `type:…`, `status:…`, `keyword:…` or NO_MEMBER.
    """

    leave_out: list[str] = field(default_factory=list)
    hide: list[str] = field(default_factory=list)
    mappings: dict[str, str] = field(default_factory=dict)  # A field's name -> a Target.
    topic: str = ""
    project: str = ""
    member: int | None = None
    base_url: str = ""
    left_out: list[str] = field(default_factory=list)  # Records left out singly, by `rules.handle_of`.

    def to_json(self) -> dict[str, Any]:
        filled = {name: value for name, value in asdict(self).items() if value}
        return {"v": VERSION, **filled} if filled else {}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(**{name: value for name, value in data.items() if name != "v"})


@dataclass(slots=True)
class Choices:
    rules: Rules | None = None  # None leaves each source with the rules that it remembers.
    actions: dict[int, Action] = field(default_factory=dict)  # By the record's number in the import, from 0.
    prefer: bool = False  # These files win where another source says otherwise.
    hide_gone: bool = False

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"v": VERSION, "rules": None if self.rules is None else self.rules.to_json()}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(
            rules=None if data.get("rules") is None else Rules.from_json(data["rules"]),
            actions={int(number): Action(action) for number, action in data.get("actions", {}).items()},
            prefer=data.get("prefer", False),
            hide_gone=data.get("hide_gone", False),
        )
