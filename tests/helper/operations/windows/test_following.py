from concurrent.futures import ThreadPoolExecutor
from threading import Event

from helper.api.limits import LIMITS
from helper.api.mail_page import AwaitChange
from helper.api.setup import EditAccount
from tests.support.desk import Desk
from tests.support.maho import wait_for


def test_a_follower_sleeps_until_a_change_and_takes_no_place_of_an_agent(tmp_path, monkeypatch):
    monkeypatch.setattr("helper.watchers.LIMITS", LIMITS._replace(concurrent_waits=1))
    with Desk(tmp_path) as desk, ThreadPoolExecutor() as threads:
        account_id = desk.load({"INBOX": [b"Subject: Hello\r\n\r\nHello\r\n"]})
        desk.synced()
        desk.mailroom.stop_sync()
        seen = desk.ask(AwaitChange()).number
        following = threads.submit(desk.ask, AwaitChange(seen))
        wait_for(lambda: desk.mailroom.watchers.followers)
        desk.mailroom.watchers.add(Event())
        assert not following.done()

        desk.ask(EditAccount(account_id, signature="Me"))
        assert following.result().number != seen
        assert not desk.mailroom.watchers.followers
