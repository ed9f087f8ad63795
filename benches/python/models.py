"""The benchmark's tools in pydantic."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

Name = Annotated[str, Field(min_length=1)]
Limit = Annotated[int, Field(ge=1, le=50)]


class Closed(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Search(Closed):
    keyword: Name
    limit: Limit = 10


class Move(Closed):
    kind: Literal["move"]
    column: Annotated[int, Field(ge=0, le=100)]
    row: Annotated[int, Field(ge=0, le=10000)]


class Comment(Closed):
    kind: Literal["comment"]
    text: Annotated[str, Field(max_length=500)]


class Owner(Closed):
    name: Name
    notify: bool


class Ticket(Closed):
    id: Annotated[str, Field(pattern="^[A-Z]{2,5}-[0-9]{1,6}$")]
    title: Annotated[str, Field(min_length=1, max_length=200)]
    priority: Literal["low", "normal", "high"]
    hours: Annotated[float, Field(ge=0, le=1000)]
    labels: Annotated[list[Annotated[str, Field(max_length=50)]], Field(max_length=10)]
    owner: Owner
    action: Annotated[Move | Comment, Field(discriminator="kind")]


Tickets = Annotated[list[Ticket], Field(max_length=1000)]


class Update(Closed):
    project: Name
    tickets: Tickets
