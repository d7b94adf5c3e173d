import asyncio
import logging

from arena.contest.child import report_failure, take_orders
from arena.gateway.server import serve
from arena.model import ArenaError

try:
    asyncio.run(serve(*take_orders()))
except ArenaError as failure:
    logging.getLogger("arena.gateway").error("%s", failure)
    report_failure(str(failure))
