import pytest

from maho.agents.catalogue import TOOLS
from maho.cli.client import RateLimited, Unanswered
from maho.cli.mail.pages import whole_result


class Scripted:
    def __init__(self, *answers):
        self.answers = list(answers)
        self.calls = []

    def call(self, _tool, arguments):
        self.calls.append(arguments)
        if isinstance(answer := self.answers.pop(0), Exception):
            raise answer
        return answer


def test_a_running_search_is_joined_and_the_rate_limit_waited_out():
    gap = {"account_id": "a", "reason": "syncing"}
    client = Scripted(
        {"status": "running", "emails": [0], "next_cursor": None},
        {"status": "done", "emails": [1, 2], "next_cursor": "c"},
        RateLimited("", 0),
        {"status": "done", "emails": [3], "next_cursor": "d", "incomplete": [gap]},
    )
    result = whole_result(client, TOOLS["mail_search_emails"], {"query": "x"}, 3)
    assert result == {"status": "done", "emails": [1, 2, 3], "next_cursor": "d", "incomplete": [gap]}
    assert [(call.get("cursor"), call["limit"]) for call in client.calls] == [(None, 3)] * 2 + [("c", 1)] * 2


def test_a_wait_goes_on_from_its_cursor_unless_it_was_given_a_time():
    pages = {"emails": [], "next_cursor": "c"}, {"emails": [1], "next_cursor": "d"}
    client = Scripted(*pages)
    assert whole_result(client, TOOLS["mail_wait_for_email"], {}, 50) == pages[1]
    assert client.calls[1]["cursor"] == "c"
    assert whole_result(Scripted(*pages), TOOLS["mail_wait_for_email"], {"wait_s": 0}, 50) == pages[0]


def test_a_wait_that_is_cut_off_prints_its_cursor(capsys):
    client = Scripted({"emails": [], "next_cursor": "c"}, Unanswered(None, 1))
    with pytest.raises(Unanswered):
        whole_result(client, TOOLS["mail_wait_for_email"], {"wait_s": 30}, 50)
    assert "--cursor=c" in capsys.readouterr().err
    assert [call["wait_s"] for call in client.calls] == [0, 30]
