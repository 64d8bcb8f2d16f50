"""Deep search. Servers look for a query's words, and the copy judges its other terms."""

import hashlib
import time
from collections.abc import Sequence
from functools import partial
from typing import Final, NamedTuple

import msgspec

from helper.api.limits import LIMITS
from helper.api.reads import Gap
from helper.imap.server_search import TIMED_OUT, Findings, SearchServer
from helper.operations.context import Context
from helper.operations.view import View
from helper.search import criteria, tree
from helper.search.tree import conjuncts
from helper.store.folder_names import folders_called, junk_asked_for
from helper.store.records import Folder
from helper.sync.jobs import Job

_NO_ANSWER: Final = Findings(problems=["The server was not searched, as this account's sync has stopped."])
_CAPPED: Final = (
    f"Only the server's newest {LIMITS.search_total} matches in a folder count. Narrow the query."
)
_UNRANKED: Final = (
    "Servers don't rank their matches, so sort=relevance was not applied. Leave out deep for it."
)


class Outcome(NamedTuple):
    # Matches what the query did, and what the servers found as well.
    query: tree.Node
    incomplete: list[Gap]


def join_job(
    context: Context, views: Sequence[View], text: str, query: tree.Node, within: Folder | None
) -> Job | None:
    """None where no account has a server."""
    served = {view.account.id: view for view in views if view.account.imap}
    if not served:
        return None
    terms = list(conjuncts(query))
    asked = " ".join(filter(None, (criteria.of_words(term) or criteria.of_filter(term) for term in terms)))

    def start(job: Job) -> None:
        def record(account_id: str, answer: bytes) -> None:
            job.record(account_id, msgspec.json.decode(answer, type=Findings) if answer else _NO_ANSWER)

        for account_id, view in served.items():
            named = [within] if within else _folders_named(terms, view)
            folders = junk_asked_for(query, view.folders) if named is None else named
            errand = SearchServer(asked or "ALL", {f.id for f in folders}, named is None, job.deadline)
            context.mailroom.order(view.account, errand, partial(record, account_id))

    digest = hashlib.sha256(msgspec.json.encode([text, within and within.id, sorted(served)])).digest()
    return context.mailroom.jobs.join(context.audience.agent, digest, set(served), start)


def wait_for(context: Context, job: Job) -> bool:
    """Whether it has ended."""
    seconds = min(LIMITS.deep_wait_s, job.deadline - time.time()) if job.running else 0
    for _ in context.attempts(seconds):
        if not job.running:
            break
    return not job.running


def outcome(job: Job | None, views: Sequence[View], query: tree.Node, *, by_relevance: bool) -> Outcome:
    if not job:
        return Outcome(query, [])
    words = tuple(term for term in conjuncts(query) if criteria.of_words(term))
    filters = [term for term in conjuncts(query) if term not in words]
    ids: set[int] = set()
    incomplete = []
    for view in views:
        if view.account.id in job.account_ids:
            findings = job.findings.get(view.account.id) or Findings(problems=[TIMED_OUT])
            ids.update(findings.ids)
            # With no words, the servers' part was only to fetch what sync hasn't, and sync's gap says that.
            if problems := findings.problems + [_CAPPED] * bool(findings.capped and words):
                more = f" {len(problems) - 1} more parts of the search fell short." * (len(problems) > 1)
                incomplete.append(Gap(view.account.id, problems[0] + more))
            if words and by_relevance:
                incomplete.append(Gap(view.account.id, _UNRANKED))
    if words:
        query = tree.And((*filters, tree.Or((tree.And(words), tree.FoundByServer(frozenset(ids))))))
    return Outcome(query, incomplete)


def _folders_named(terms: Sequence[tree.Node], view: View) -> list[Folder] | None:
    """The folders that every match must be in, if the query says."""
    for term in terms:
        if isinstance(term, tree.InFolder) and term.name:
            return folders_called(term.name, view.folders)
    return None
