"""What a user can tell the reader."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from nrl_core.errors import InputError
from nrl_core.parameters import unknown

NO_COLUMN = ""
Layout = Literal["edges", "lists", "matrix", "vectors"]


class ReadOptions(BaseModel):
    """Overrides for what the reader would assume. None leaves a choice to it; "" or "none" means no column.

    A field's title is the label of its control on the Data page.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    read_as: Layout | None = Field(default=None, title="The table holds")
    """Vectors become a nearest-neighbour graph. In `lists`, a row's first cell is linked to each of the others."""
    encoding: str | None = Field(default=None, title="Encoding")
    """Any of Python's codecs, for every text file."""
    sheet: str | None = Field(default=None, title="Sheet of edges")
    """A workbook's sheet by its title, or `all` for every sheet of edges."""
    node_sheet: str | None = Field(default=None, title="Sheet of nodes")
    separator: Literal["\t", ";", "|", ",", " "] | None = Field(default=None, title="Columns are split by")
    header: bool | None = Field(default=None, title="Header row")
    source_column: str | None = Field(default=None, title="Source")
    target_column: str | None = Field(default=None, title="Target")
    two_mode: bool | None = Field(default=None, title="Two kinds of node")
    """Whether sources and targets are different kinds of thing, as users and films are."""
    weight: str | None = Field(default=None, title="Weight")
    negative: Literal["drop", "absolute", "ignore"] | None = Field(default=None, title="Negative weights")
    """Drop those edges, take each weight's size, or ignore all weights. Left open, negative weights are refused."""
    time: str | None = Field(default=None, title="Time")
    edge_label: str | None = Field(default=None, title="Edge class")
    directed: bool | None = Field(default=None, title="Directed")
    node_header: bool | None = Field(default=None, title="Node table's header row")
    id_column: str | None = Field(default=None, title="Id")
    name_column: str | None = Field(default=None, title="Name to show")
    label: str | None = Field(default=None, title="Label")
    features: tuple[str, ...] | None = Field(default=None, title="Features")
    neighbours: int = Field(default=10, ge=1, le=100, title="Neighbours of each row")
    """How many of its nearest vectors each row is linked to."""
    core: int = Field(default=0, ge=0, title="The k-core")
    """Keep the k-core: the largest part in which every node has this many neighbours."""
    largest_component: bool = Field(default=False, title="The largest component")

    @field_validator("features", mode="before")
    @classmethod
    def _split_names(cls, value: Any) -> Any:
        return [name.strip() for name in value.split(",") if name.strip()] if isinstance(value, str) else value

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Build from values or their text, or raise an InputError that names the first bad one."""
        try:
            return cls(**values)
        except ValidationError as error:
            first = error.errors()[0]
            name = str(first["loc"][0])
            if name not in cls.model_fields:
                raise unknown("data option", name, cls.model_fields) from None
            raise InputError(f"{name} cannot be {values[name]!r}: {first['msg'].lower()}.") from None

    def filled(self, **found: Any) -> Self:
        """These options, with the choices that were left open taken from `found`."""
        return self.model_copy(update={name: value for name, value in found.items() if getattr(self, name) is None})
