"""The same reads with a server that is 50 ms away."""

from contextlib import closing

from benchmarks.parts.peers import medians_table
from benchmarks.peers.servers import EmailMcp, McpEmailServer
from benchmarks.questions import START, MahoServer
from benchmarks.stage import Stage
from benchmarks.tables import BySize, number
from bridge.protocol import Json
from tests.support.proxy import Proxy

ROUND_TRIP_S = 0.05


def measure(stage: Stage) -> Json:
    timings = {}
    with Proxy(stage.dovecot.port, ROUND_TRIP_S) as proxy:
        with stage.new_maho("link", stage.mailbox, url=f"imaps://localhost:{proxy.port}") as maho:
            sync_s = stage.sync(maho)["seconds"]
            with closing(MahoServer(maho)) as server:
                timings[server.name] = server.timings(stage.truth, without=[START])
        for peer in (EmailMcp, McpEmailServer):
            with closing(peer(stage, proxy.port)) as server:
                timings[server.name] = server.timings(stage.truth, without=[START])
    return {"timings": timings, "sync seconds": sync_s}


def report(by_size: BySize) -> str:
    return "\n\n".join(
        f"{medians_table(f'{size:,} messages', result['timings'])}\n\n"
        f"Maho's first sync over this link took {number(result['sync seconds'])} s."
        for size, result in by_size.items()
    )
