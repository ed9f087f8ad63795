"""The benchmark's tools on the official Python SDK. Handlers are async, or each would get a thread."""

from mcp.server.mcpserver import MCPServer
from models import Limit, Name, Tickets
from pydantic import BaseModel

server = MCPServer("bench", log_level="ERROR")


class Found(BaseModel):
    titles: list[str]


class Updated(BaseModel):
    hours: float


@server.tool()
async def web_search(keyword: Name, limit: Limit = 10) -> Found:
    return Found(titles=[f"{keyword} {limit}"])


@server.tool()
async def update_tickets(project: Name, tickets: Tickets) -> Updated:
    return Updated(hours=sum(ticket.hours for ticket in tickets))


server.run()
