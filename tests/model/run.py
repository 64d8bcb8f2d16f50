"""One seeded run: random steps, and checkpoints at which the server, Maho's answers and the model must agree.

The seed fixes the choices but not the timing of processes, so a failure also prints the steps as they went.
"""

import re
import time
from contextlib import ExitStack
from random import Random

from anyio.from_thread import start_blocking_portal

from helper.api.setup import Secret
from maho.profile.paths import Profile
from tests.model.answers import Answers
from tests.model.correspondent import Correspondent
from tests.model.draft_model import deliveries_at, is_draft
from tests.model.faults import Faults
from tests.model.helper_run import HelperRun
from tests.model.mail_model import MailModel
from tests.model.organiser import Organiser
from tests.model.other_client import OtherClient
from tests.support.desk import adding
from tests.support.dovecot import SERVERS, Dovecot
from tests.support.maho import PATIENCE_S, wait_for
from tests.support.proxy import Proxy
from tests.support.smtp import SmtpServer
from tests.support.tripwire import Tripwire

STEPS_A_ROUND = 14
MOST_CONNECTIONS = 3


def run(seed, server, faults):
    """Goes on until that many faults have struck. Returns how many of each kind did."""
    with Dovecot(**SERVERS[server]) as dovecot, _Run(seed, server, dovecot) as world:
        try:
            world.begin()
            while world.faults.struck.total() < faults:
                world.play_round()
        except Exception as error:
            steps = "\n".join(world.steps + re.findall(r".*Error: .*", dovecot.log.read_text()))
            raise AssertionError(f"{steps}\n\nSeed {seed} failed on the {server} server: {error}") from error
        return world.faults.struck


class _Run(ExitStack):
    def __init__(self, seed, server, dovecot):
        super().__init__()
        self.steps = []
        self._started = time.monotonic()
        self._random = random = Random(seed)
        self._mailbox = mailbox = dovecot.new_mailbox()
        self._smtp = self.enter_context(SmtpServer(mailbox))
        wire = self.enter_context(Tripwire(dovecot))
        self._imap_link = self.enter_context(Proxy(wire.port))
        self._smtp_link = self.enter_context(Proxy(self._smtp.port))
        profile = Profile(f"{server}-{seed}")
        profile.create()
        self._helper = helper = HelperRun(self.enter_context(start_blocking_portal()), profile)
        self.callback(helper.stop)

        log, client = self._log, self.enter_context(mailbox.client())
        self._model = model = MailModel(moves_are_atomic=server == "full")
        self._other = other = OtherClient(client, dovecot.separator, model, Random(f"other {seed}"), log)
        self._answers = answers = Answers(helper)
        self.faults = faults = Faults(helper, self._imap_link, wire, self._smtp_link, other, random, log)
        self._organiser = Organiser(helper, answers, faults, other, model, random, log)
        self._correspondent = Correspondent(helper, answers, faults, self._smtp, random, log)

    def begin(self):
        self._other.furnish()
        self._helper.start()
        imap, smtp = self._imap_link.url, f"smtps://localhost:{self._smtp_link.port}"
        account_id = self._helper.ask(adding(self._mailbox, imap=imap, smtp=smtp)).account_id
        self._helper.passwords[account_id] = Secret(self._mailbox.password)
        self.faults.during_sync()
        self._settle()

    def play_round(self):
        organiser, correspondent = self._organiser, self._correspondent
        steps = {self._other.act: 8, self._disturb_sync: 3}
        steps |= {organiser.flag: 2, organiser.move: 4, organiser.triage: 2, organiser.create_folder: 0.5}
        steps |= {correspondent.save: 1, correspondent.update: 1.5, correspondent.send: 3}
        for step in self._random.choices(list(steps), list(steps.values()), k=STEPS_A_ROUND):
            step()
        self._settle()
        if self._random.random() < 0.4:
            self._restart_behind()

    def _disturb_sync(self):
        self._other.act()
        self.faults.during_sync()

    def _settle(self):
        self._log("checkpoint")
        self._correspondent.resolve_doubts()
        deadline = time.monotonic() + PATIENCE_S
        while problems := self._problems():
            assert time.monotonic() < deadline, "\n".join(["it never settled:", *problems])
            time.sleep(0.2)
        self._answers.check_old_ids()
        assert self._imap_link.most_at_once <= MOST_CONNECTIONS

    def _restart_behind(self):
        """The first `ok` after a restart promises that everything is there."""
        self.faults.kill_helper()
        self._helper.stop()
        for _ in range(4):
            self._other.act()
        self._helper.start()
        wait_for(lambda: self._helper.account().row.state == "ok", "the state ok")
        problems = self._problems()
        assert not problems, "\n".join(["the state was ok too early:", *problems])

    def _problems(self):
        """With none, the model starts afresh from what the server holds."""
        account = self._helper.account()
        if account.unsent or account.row.state != "ok":
            return [f"{account.unsent} writes are pending, and the account is {account.row}"]
        folders, mails = self._other.folders(), self._other.mails()
        received = {subject: copies for subject, copies in mails.items() if not is_draft(subject)}
        problems = list(self._model.violations(received, folders))
        deliveries = deliveries_at(self._smtp)
        for draft in self._correspondent.drafts:
            problems += draft.violations(mails, deliveries)
        if self._other.marked and (purged := self._other.marked - self._other.mails(marked=True).keys()):
            problems.append(f"mail that the other client had only marked was purged: {purged}")
        problems += self._answers.differences(mails, folders)
        if not problems:
            self._model.begin(received, folders)
            for draft in self._correspondent.drafts:
                draft.possible = draft.possible & mails.keys() or {None}
        return problems

    def _log(self, step):
        self.steps.append(f"{time.monotonic() - self._started:7.2f} {step}")
