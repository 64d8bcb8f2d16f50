from bridge.polling import Polling


def test_only_a_change_is_news():
    polling = Polling()
    assert [polling.is_news(tools) for tools in (["a"], ["a"], [], [], ["a"])] == [
        False,
        False,
        True,
        False,
        True,
    ]


def test_polls_leave_most_of_a_small_bucket_to_the_client():
    polling = Polling()
    polling.slow_down(6)
    polling.slow_down(1)
    assert polling.interval_s == 60
