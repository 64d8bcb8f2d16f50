"""Asking a helper of the command's own, which syncs nothing and ends with the answer."""

import asyncio
from typing import BinaryIO

from helper.api.frames import PERSON, Audience, R_co, Request
from maho.errors import MahoError
from maho.profile.lock import open_profile
from maho.profile.paths import Profile
from maho.profile.settings import MAIL_ENABLED
from maho.supervisor.process import HelperProcess, OnProgress


def ask(
    profile: Profile,
    request: Request[R_co],
    on_progress: OnProgress | None = None,
    audience: Audience = PERSON,
    *,
    fills_demo: bool = False,
) -> R_co:
    async def exchange() -> R_co:
        helper = await HelperProcess.spawn(profile, fills_demo=fills_demo)
        try:
            return await helper.ask(request, audience, on_progress)
        finally:
            await helper.close()

    try:
        return asyncio.run(exchange())
    except UnicodeEncodeError:
        raise MahoError("A path, name or password is not valid UTF-8. Rename or retype it.") from None


def open_for_accounts(profile: Profile) -> BinaryIO:
    return open_profile(profile, instead=MAIL_ENABLED.place)
