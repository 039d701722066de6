"""What a tool is made of, and what it is given to work with."""

import sqlite3
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from pydantic import BaseModel, Field, SkipValidation, ValidationError

from claimwiki.base.database import from_database_error
from claimwiki.base.errors import ClaimwikiError, describe_invalid, from_os_error
from claimwiki.base.results import Model, Progress
from claimwiki.base.wiki import Wiki
from claimwiki.hosts.settings import McpSettings
from claimwiki.library.models import Selection
from claimwiki.research import investigations

T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)

Batch = list[SkipValidation[T]]
"""Items are checked one by one, with `parse`, so that a bad one does not lose the others."""

Research = Annotated[str | None, Field(description="Its id. Default: the only active one.")]
Offset = Annotated[int, Field(ge=0, le=2**31, description="The `next_offset` of the last reply.")]
By = Annotated[str | None, Field(description="Your name, for the record. Default: your client's.")]

REFUSALS = (ClaimwikiError, OSError, sqlite3.DatabaseError)


class Arguments(Model):
    job: str | None = Field(None, description="Only to poll a call that replied `running`.")


class Filters(Model):
    collection: str | None = None
    cards: list[str] = Field([], description="Ids, labels or titles.")
    group: str | None = None
    folder: str | None = None
    tag: str | None = None

    def selection(self) -> Selection:
        return Selection(**self.model_dump(include={*Filters.model_fields}))


class Fault(Model):
    """Why one item of a batch was refused. `nearest` is a source's text."""

    code: str
    message: str = ""
    hint: str = ""
    nearest: str | None = None


@dataclass(frozen=True)
class Desk:
    """One call's view of the server. The flags are the owner's, given when it was started."""

    place: Wiki
    client: str
    settings: McpSettings
    fetch_flags: Mapping[str, object]
    progress: Progress

    @property
    def wiki(self) -> Wiki:
        """Raises `no_wiki`."""
        if self.place.exists:
            return self.place
        raise ClaimwikiError(
            "no_wiki",
            f"{self.place.root} is not a wiki yet.",
            "If the user wants one there, call `import_bookmarks` with create_wiki=true. For a "
            "wiki elsewhere, the server must be started with `--wiki DIR`.",
        )

    def research(self, named: str | None) -> str | None:
        """The investigation that is named, else the only active one, else None."""
        if named:
            return investigations.get(self.wiki, named).research
        active = [found for found in investigations.every(self.wiki) if found.state == "active"]
        return active[0].research if len(active) == 1 else None


@dataclass(frozen=True)
class Tool(Generic[M]):
    """Its name and description are those of `run`."""

    run: Callable[[Desk, M], BaseModel]
    arguments: type[M]
    result: Any
    read_only: bool = False
    destructive: bool = False
    open_world: bool = False
    relays: bool = True
    """Whether its results hold words from pages or imported files."""


def parse(shape: type[M], given: object) -> M:
    """Raises `bad_arguments`."""
    try:
        return shape.model_validate(given)
    except ValidationError as error:
        fields = ", ".join(
            name + ("" if field.is_required() else "?")
            for name, field in shape.model_fields.items()
        )
        message = f"The arguments are not valid: {describe_invalid(error)}."
        raise ClaimwikiError("bad_arguments", message, f"The fields are: {fields}.") from None


def needed(value: T | None, name: str, purpose: str) -> T:
    """Raises `bad_arguments` if an argument that this use of a tool needs was left out."""
    if value:
        return value
    raise ClaimwikiError("bad_arguments", f"`{name}` is missing.", f"Give `{name}`: {purpose}.")


def explained(error: BaseException) -> ClaimwikiError:
    """One of `REFUSALS` in the words that a user sees."""
    if isinstance(error, OSError):
        return from_os_error(error)
    if isinstance(error, sqlite3.Error):
        return from_database_error(error)
    assert isinstance(error, ClaimwikiError)
    return error


def attempt(work: Callable[..., T], *arguments: object) -> T | Fault:
    """The result for one item of a batch, or why there is none."""
    try:
        return work(*arguments)
    except REFUSALS as error:
        facts = explained(error).as_json()
    if facts.get("nearest"):
        facts["hint"] = "`nearest` is the closest passage. Copy the words exactly."
    return Fault(**{name: facts[name] for name in Fault.model_fields if name in facts})
