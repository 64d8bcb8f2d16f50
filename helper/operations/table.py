"""Which function answers which request. Each one's signature says."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, Final, get_type_hints

from msgspec import Struct
from msgspec.json import Decoder

from helper.api import reads
from helper.api.setup import DescribeAccounts
from helper.operations import plans, starting
from helper.operations.accounts import account_plans, describing, discovering, importing, removing, setting_up
from helper.operations.context import Context
from helper.operations.organising import changing, folders, triage
from helper.operations.outgoing import (
    addressing,
    drafting,
    letter_saving,
    letter_starting,
    redrafting,
    saving,
    sending,
)
from helper.operations.reads import (
    attachments,
    codes,
    counting,
    listing,
    reading,
    searching,
    source,
    summary,
    threads,
    waiting,
)
from helper.operations.windows import following, page_lists, page_outbox, page_reading, site_codes, subjects
from helper.store.faults import Damaged

Operation = Callable[[Context, Any], Struct]

_FUNCTIONS: Final[tuple[Operation, ...]] = (
    starting.start_sync,
    starting.health,
    describing.describe_accounts,
    setting_up.add_account,
    setting_up.sign_in,
    setting_up.edit_account,
    removing.remove_account,
    discovering.discover_servers,
    discovering.begin_oauth,
    discovering.finish_oauth,
    importing.import_mail,
    listing.list_accounts,
    listing.list_folders,
    listing.list_emails,
    searching.search_emails,
    counting.count_emails,
    waiting.wait_for_email,
    reading.get_email,
    threads.list_thread,
    source.get_raw_email,
    attachments.get_attachment,
    summary.summarise_inboxes,
    codes.extract_otp,
    site_codes.find_site_code,
    subjects.subjects_of,
    plans.commit,
    plans.discard,
    changing.undo,
    changing.outcome,
    following.await_change,
    page_lists.list_order,
    page_lists.mails_at,
    page_lists.ids_at,
    page_lists.get_standing,
    page_reading.show_mail,
    page_reading.get_inline_picture,
    page_reading.get_remote_picture,
    page_outbox.list_outbox,
    letter_starting.start_letter,
    addressing.list_senders,
    addressing.suggest_recipients,
)

# Writes. Asking for one prepares it.
_PLANNERS: Final[tuple[plans.Planner, ...]] = (
    drafting.plan_draft,
    redrafting.plan_update,
    letter_saving.plan_letter,
    sending.plan_send,
    saving.plan_saving,
    triage.plan_flags,
    triage.plan_move,
    triage.plan_triage,
    folders.plan_folder,
    account_plans.plan_adding,
    account_plans.plan_reconnecting,
    account_plans.plan_deleting,
)


def _entry(
    function: Callable[..., object], operation: Operation
) -> tuple[str, tuple[Operation, Decoder[Any]]]:
    _, request_type, _ = get_type_hints(function).values()
    return request_type.__name__, (operation, Decoder(request_type))


_BY_NAME: Final = dict(
    [_entry(function, function) for function in _FUNCTIONS]
    + [_entry(planner, partial(plans.prepare, planner)) for planner in _PLANNERS]
)


def perform(context: Context, name: str, request: bytes) -> Struct:
    function, decoder = _BY_NAME[name]
    arguments = decoder.decode(request)
    # A read that meets damage goes on without that file, and says so. Each account has two.
    for _ in range(2 * len(context.mailroom.copies) if _only_reads(arguments) else 0):
        with suppress(Damaged):
            return function(context, arguments)
    return function(context, arguments)


def _only_reads(request: object) -> bool:
    return type(request).__module__ == reads.__name__ or isinstance(request, DescribeAccounts)
