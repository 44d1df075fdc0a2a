"""What an editor can decide in a preview."""

from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import Any, Self

RULES_VERSION = 1
CHOICES_VERSION = 2


class Target(StrEnum):
    """What the values of an unknown field can be taken for."""

    TOPICS = "topics"
    PROJECTS = "projects"
    MEMBERS = "members"
    MEMBERS_OR_PROJECTS = "members-or-projects"
    BY_VALUE = "by-value"  # Each value has its own Meaning. This also serves for the keywords.


class Meaning(StrEnum):
    """What one value of a field stands for. A member is stored as `member:<slug>`."""

    MEMBER = "member"
    PROJECT = "project"
    TOPIC = "topic"
    CATEGORY = "category"
    NOTHING = "nothing"


class Action(StrEnum):
    """An editor's choice on one row. Leaving out, hiding and including hold for the whole work that it describes."""

    LEAVE_OUT = "leave-out"
    HIDE = "hide"
    INCLUDE = "include"  # Import it although it was deleted, rejected or left out, or is a container.
    SAME = "same"  # This and DIFFERENT answer whether it is a duplicate.
    DIFFERENT = "different"


KEYWORDS = "keywords"  # In `Rules.mappings`, this stands for a record's keywords, and not for an unknown field.

EVERY_SOURCE = ""  # In `Choices.owners`, this stands for all the sources that are not named.

NO_MEMBER = "no-member"
NO_AUTHOR = "no-author"
OTHERS_VOLUME = "others-volume"
# The conditions that take no value, each with the records that it means.
PLAIN_CONDITIONS = {
    NO_MEMBER: "papers without a member",
    NO_AUTHOR: "web links and notes without an author",
    OTHERS_VOLUME: "volumes that no member edited",
}


@dataclass(slots=True)
class Rules:
    """The rules that apply to all the records of a source. They are remembered for its next import.

    A condition is `type:…`, `status:…`, `keyword:…` or one of PLAIN_CONDITIONS.
    """

    leave_out: list[str] = field(default_factory=list)
    hide: list[str] = field(default_factory=list)
    mappings: dict[str, str] = field(default_factory=dict)  # A field's name -> a Target.
    values: dict[str, dict[str, str]] = field(default_factory=dict)  # By field and keyword key: a Meaning.
    topic: str = ""
    project: str = ""
    member: str = ""  # An author's slug, which goes on leading to them after a merge or a renaming.
    base_url: str = ""
    owner: str = ""  # The name of the person whom a Hugo site calls `admin`.
    left_out: list[str] = field(default_factory=list)  # Records left out individually: see `leaving_out.marks_of`.

    def to_json(self) -> dict[str, Any]:
        filled = {name: value for name, value in asdict(self).items() if value}
        return {"v": RULES_VERSION, **filled} if filled else {}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(**{name: value for name, value in data.items() if name != "v"})

    def changed(self, changes: dict[str, Any]) -> Self:
        """Return these rules with some changed. Mappings and values change one by one. An empty target removes one."""
        mappings = {name: target for name, target in (self.mappings | changes.get("mappings", {})).items() if target}
        values = {name: self.values.get(name, {}) | changes.get("values", {}).get(name, {}) for name in mappings}
        values = {name: meanings for name, meanings in values.items() if meanings}
        return replace(replace(self, **changes), mappings=mappings, values=values)


@dataclass(slots=True)
class Choices:
    """All that an editor has decided for one import."""

    rules: dict[str, Any] = field(default_factory=dict)  # The changed rules. Each source keeps its other ones.
    actions: dict[int, Action] = field(default_factory=dict)  # By the record's number in the import, from 0.
    new_members: list[str] = field(default_factory=list)  # By the slugs that `members.People` gives.
    prefer: bool = False  # These files win where another source says otherwise.
    hide_gone: bool = False  # Hide all the papers that their source has dropped.
    gone_to_hide: list[int] = field(default_factory=list)  # Hide only the dropped papers with these ids.
    is_copy: dict[str, bool] = field(default_factory=dict)  # By a file's name: it takes over an earlier file's rules.
    owners: dict[str, str] = field(default_factory=dict)  # By a source's name: who its `admin` is.
    shown_as_new: list[str] = field(default_factory=list)  # Fingerprints of records that correct no earlier one.
    pdfs_are_public: bool = False
    papers_of_pdfs: dict[str, str] = field(default_factory=dict)  # By a PDF's digest: a citation key, DOI or title.
    has_no_preview: bool = False  # Nobody can be asked, so a file that is plainly a copy inherits the earlier rules.

    def to_json(self) -> dict[str, Any]:
        actions = {str(number): action.value for number, action in sorted(self.actions.items())}
        return asdict(self) | {"v": CHOICES_VERSION, "actions": actions}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        values = {name: value for name, value in data.items() if name != "v"}
        if data.get("v") == 1:  # Version 1 stored all the rules or none, and not only the changed ones.
            values["rules"] = {} if data["rules"] is None else asdict(Rules.from_json(data["rules"]))
            values["rules"].pop("left_out", None)
        values["actions"] = {int(number): Action(action) for number, action in data.get("actions", {}).items()}
        return cls(**values)
