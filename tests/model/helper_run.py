"""The real helper process, which any thread may kill."""

from contextlib import suppress

import msgspec
import psutil

from helper.api.frames import PERSON
from helper.api.setup import DescribeAccounts, StartSync
from helper.api.writes import Commit
from maho.supervisor.process import HelperProcess


class HelperRun:
    def __init__(self, portal, profile):
        self.passwords = {}
        self._portal, self._profile = portal, profile
        self._process = None
        self._killed = True

    def start(self):
        """Unless it is running."""
        if self._killed:
            self.stop()
            self._process, self._killed = self._portal.call(HelperProcess.spawn, self._profile), False
            self.ask(StartSync(self.passwords))

    def stop(self):
        if self._process:
            self._portal.call(self._process.close)
        self._process, self._killed = None, True

    def kill(self):
        self._killed = True
        self._portal.call(self._process.kill)

    def kill_sync(self):
        """Returns whether there was a sync process."""
        with suppress(psutil.NoSuchProcess):
            for child in psutil.Process(self._process._process.pid).children():
                if "helper.sync" in child.cmdline():
                    child.kill()
                    return True
        return False

    def ask(self, request):
        return self._portal.call(self._process.ask, request)

    def commit(self, prepared, result_type):
        async def submit():
            return await self._process.submit(Commit(prepared.plan), PERSON)

        return msgspec.json.decode(self._portal.call(submit), type=result_type)

    def account(self):
        (account,) = self.ask(DescribeAccounts()).accounts
        return account
