"""One run of the helper, and calls to it."""

import asyncio
import itertools
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Final, Self, cast

import msgspec

from helper.api.errors import MailError
from helper.api.frames import (
    PERSON,
    Audience,
    Call,
    Cancel,
    Failure,
    FromHelper,
    Progress,
    R_co,
    Reply,
    Request,
    ToHelper,
    result_type,
)
from helper.api.limits import LIMITS
from helper.api.processes import module_command
from helper.api.setup import AddAccount, DiscoverServers, ImportMail
from helper.api.writes import ProposeAccount
from maho.profile.paths import Profile

OnProgress = Callable[[int, int], None]

_GRACE_S: Final = 3
_NEW_ACCOUNTS: Final = (AddAccount, DiscoverServers, ImportMail, ProposeAccount)
_decode: Final = msgspec.json.Decoder(FromHelper).decode


class HelperGone(MailError):
    def __init__(self) -> None:
        super().__init__("The mail helper isn't running. Settings > Features > Mail shows why.")


class HelperProcess:
    def __init__(self, process: asyncio.subprocess.Process, *, takes_accounts: bool) -> None:
        assert process.stdin
        assert process.stdout
        self._process = process
        self._takes_accounts = takes_accounts
        self._stdin = process.stdin
        self._ids = itertools.count()
        self._pending: dict[int, tuple[asyncio.Future[bytes], OnProgress | None]] = {}
        self._reading = asyncio.create_task(self._read(process.stdout))

    @classmethod
    async def spawn(cls, profile: Profile, *, fills_demo: bool = False) -> Self:
        command = module_command("helper", profile.mail_directory, profile.log_file)
        pipe = asyncio.subprocess.PIPE
        run = await asyncio.create_subprocess_exec(
            *command, stdin=pipe, stdout=pipe, limit=LIMITS.reply_bytes
        )
        return cls(run, takes_accounts=fills_demo or not profile.is_demo)

    def submit(
        self, request: Request[Any], audience: Audience, on_progress: OnProgress | None = None
    ) -> asyncio.Future[bytes]:
        """The result, as JSON. Ending the future from outside stops the work too."""
        if self._reading.done() or self._stdin.is_closing():
            raise HelperGone
        if not self._takes_accounts and isinstance(request, _NEW_ACCOUNTS):
            raise MailError("The demo profile holds made-up mail alone. Use another profile for your own.")
        call_id = next(self._ids)
        self._send(Call(call_id, type(request).__name__, msgspec.Raw(msgspec.json.encode(request)), audience))
        answer: asyncio.Future[bytes] = asyncio.get_running_loop().create_future()
        self._pending[call_id] = (answer, on_progress)
        answer.add_done_callback(lambda _: self._abandon(call_id))
        return answer

    async def ask(
        self, request: Request[R_co], audience: Audience = PERSON, on_progress: OnProgress | None = None
    ) -> R_co:
        answer = await self.submit(request, audience, on_progress)
        return cast(R_co, msgspec.json.decode(answer, type=result_type(type(request))))

    @property
    def ended(self) -> asyncio.Future[None]:
        return self._reading

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            self._process.kill()

    async def close(self) -> int:
        """The helper exits when its stdin closes. Returns its exit status."""
        self._stdin.close()
        try:
            async with asyncio.timeout(_GRACE_S):
                await self._process.wait()
        except TimeoutError:
            self.kill()
        await self._reading
        return await self._process.wait()

    def _send(self, frame: ToHelper) -> None:
        if not self._stdin.is_closing():
            self._stdin.write(msgspec.json.encode(frame) + b"\n")

    def _abandon(self, call_id: int) -> None:
        if self._pending.pop(call_id, None):
            self._send(Cancel(call_id))

    async def _read(self, stdout: asyncio.StreamReader) -> None:
        # A line cut short by the helper's death doesn't decode; either way this run is over.
        with suppress(ValueError):
            async for line in stdout:
                self._deliver(_decode(line))
        for answer, _ in self._pending.values():
            if not answer.done():
                answer.set_exception(HelperGone())

    def _deliver(self, frame: FromHelper) -> None:
        answer, on_progress = self._pending.get(frame.id, (None, None))
        if answer is None or answer.done():
            return
        match frame:
            case Progress() if on_progress:
                on_progress(frame.done, frame.total)
            case Reply():
                del self._pending[frame.id]
                answer.set_result(bytes(frame.result))
            case Failure():
                del self._pending[frame.id]
                answer.set_exception(MailError(frame.message))
