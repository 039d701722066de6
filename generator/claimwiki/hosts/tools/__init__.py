"""The MCP tools, in the order of the work. Their names and arguments are a contract."""

from typing import Any

from claimwiki.hosts.desk import Tool
from claimwiki.hosts.tools import finding, investigating, reading, recording, writing

TOOLS: dict[str, Tool[Any]] = {
    tool.run.__name__: tool
    for tool in (
        finding.LOOKUP,
        finding.IMPORT,
        investigating.RESEARCH,
        investigating.SEARCH,
        investigating.FETCH,
        investigating.OUTSIDE,
        reading.READ,
        recording.RECORD,
        writing.DRAFT,
        writing.REVIEW,
        writing.APPROVE,
        writing.PUBLISH,
    )
}
