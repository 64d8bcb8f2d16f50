"""Joining a tool's pages into one result of the same shape."""

import json
import time
from base64 import b64decode, b64encode
from typing import Final

from bridge.protocol import Json
from helper.api.limits import LIMITS
from maho.agents.arguments import input_schema
from maho.agents.catalogue import Tool
from maho.cli.client import Client, RateLimited
from maho.cli.mail.showing import note_cursor
from maho.errors import MahoError

_ROWS: Final = ("emails", "folders", "groups")
_TEXTS: Final = ("body", "text")


def whole_result(client: Client, tool: Tool, arguments: Json, most_rows: int) -> Json:
    """`most_rows` bounds a tool that takes `limit`. Where it stops short, `next_cursor` goes on."""
    takes = input_schema(tool.request)["properties"]
    if "max_chars" in takes:
        arguments = {"max_chars": LIMITS.max_result_chars, **arguments}
    if "cursor" in takes and "wait_s" in takes:
        return _arrivals(client, tool, arguments)
    if "cursor" in takes:
        return _rows(client, tool, arguments, most_rows if "limit" in takes else None)
    pages = [client.call(tool.name, arguments)]
    while pages[-1].get("next_offset"):
        pages.append(_go_on(client, tool, {**arguments, "offset": pages[-1]["next_offset"]}))
    return _joined(pages)


def _rows(client: Client, tool: Tool, arguments: Json, room: int | None) -> Json:
    pages: list[Json] = []
    while True:
        if room is not None:
            arguments = {**arguments, "limit": min(room, LIMITS.max_page_rows)}
        page = _go_on(client, tool, arguments) if pages else client.call(tool.name, arguments)
        while page.get("status") == "running":  # A deep search, which the same call joins.
            page = _go_on(client, tool, arguments)
        pages.append(page)
        if room is not None:
            room -= sum(len(page.get(key, ())) for key in _ROWS)
        if not page.get("next_cursor") or room == 0:
            return _joined(pages)
        arguments = {**arguments, "cursor": page["next_cursor"]}


def _arrivals(client: Client, tool: Tool, arguments: Json) -> Json:
    """A wait always has a next page. Unless it was given a time, it lasts until there is mail."""
    waiting = {"wait_s": LIMITS.wait_s, **arguments}
    if not waiting["wait_s"]:
        return client.call(tool.name, arguments)
    # Has a cursor in hand before it waits, for whoever is cut off to go on from.
    page = client.call(tool.name, {**arguments, "wait_s": 0})
    try:
        while not page["emails"]:
            page = _go_on(client, tool, {**waiting, "cursor": page["next_cursor"]})
            if "wait_s" in arguments:
                break
    except (MahoError, KeyboardInterrupt):
        note_cursor(page["next_cursor"])
        raise
    return page


def _go_on(client: Client, tool: Tool, arguments: Json) -> Json:
    """Waits out the rate limit, where giving up would lose the pages so far."""
    while True:
        try:
            return client.call(tool.name, arguments)
        except RateLimited as limited:
            time.sleep(limited.retry_after_s)


def _joined(pages: list[Json]) -> Json:
    whole, last = dict(pages[0]), pages[-1]
    for key in whole.keys() & ("next_cursor", "next_offset", "truncated"):
        whole[key] = last.get(key)
    for key in whole.keys() & _ROWS:
        whole[key] = [row for page in pages for row in page[key]]
    for key in whole.keys() & _TEXTS:
        whole[key] = "".join(page[key] for page in pages)
    if "base64" in whole:
        whole["base64"] = b64encode(b"".join(b64decode(page["base64"]) for page in pages)).decode()
    if gaps := {json.dumps(gap): gap for page in pages for gap in page.get("incomplete", ())}:
        whole["incomplete"] = list(gaps.values())
    return whole
