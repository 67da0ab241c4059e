from aiohttp import ClientResponse

from core.downloads import at_most
from core.ports.channels import Refused, Trouble

LARGEST_FILE = 20_000_000


async def file_in(response: ClientResponse) -> bytes:
    """Raises Refused or Trouble. Ring answers 206 for a recording shorter than was asked for."""
    if response.status not in (200, 206):
        raise Trouble(f"the camera's service answered {response.status}")
    content = await at_most(
        LARGEST_FILE, response.content.iter_any(), Refused("the file is too large")
    )
    if not content:
        raise Trouble("nothing has been recorded yet")
    return content
