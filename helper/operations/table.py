"""Which function answers which request. Each one's signature says."""

from collections.abc import Callable
from typing import Any, Final, get_type_hints

from msgspec import Struct
from msgspec.json import Decoder

from helper.operations import accounts, codes, importing, listing, reading, searching
from helper.operations.context import Context

Operation = Callable[[Context, Any], Struct]

_FUNCTIONS: Final[tuple[Operation, ...]] = (
    accounts.start_sync,
    accounts.health,
    accounts.describe_accounts,
    accounts.add_account,
    accounts.sign_in,
    accounts.remove_account,
    importing.import_mail,
    listing.list_accounts,
    listing.list_folders,
    listing.list_emails,
    searching.search_emails,
    reading.get_email,
    reading.list_thread,
    codes.extract_otp,
)


def _entry(function: Operation) -> tuple[str, tuple[Operation, Decoder[Any]]]:
    _, request_type, _ = get_type_hints(function).values()
    return request_type.__name__, (function, Decoder(request_type))


_BY_NAME: Final = dict(map(_entry, _FUNCTIONS))


def perform(context: Context, name: str, request: bytes) -> Struct:
    function, decoder = _BY_NAME[name]
    return function(context, decoder.decode(request))
