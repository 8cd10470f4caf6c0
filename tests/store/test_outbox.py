import pytest

from lastro.store import outbox


def publish(store, *names):
    with store.transaction() as transaction:
        for name in names:
            outbox.publish(transaction, "news", name=name)


def drain(store, also=lambda name: None):
    handled = []
    outbox.drain(store, {"news": lambda name: (also(name), handled.append(name))})
    return handled


def test_news_is_handled_in_order_once_and_by_its_own_tenant(database, store, theirs):
    names = [str(number) for number in range(210)]
    publish(theirs, "private")
    publish(store, *names)
    assert (drain(store), drain(store)) == (names, [])
    assert outbox.tenants_with_news(database) == ["theirs"]


def test_news_of_an_undone_transaction_is_never_heard(store):
    with pytest.raises(ZeroDivisionError):
        store.write(lambda transaction: outbox.publish(transaction, "news", name="undone") or 1 / 0)
    assert drain(store) == []


def test_news_whose_handler_fails_stays_and_holds_up_no_other(store):
    publish(store, "0", "1")
    with pytest.raises(ZeroDivisionError):
        drain(store, lambda name: 1 / int(name))
    assert drain(store) == ["0"]


def test_a_slow_handler_does_not_remove_news_that_came_after_its_own(store):
    def overtaken(name):
        if name == "old":
            drain(store)
            publish(store, "new")

    publish(store, "old")
    assert drain(store, overtaken) + drain(store) == ["old", "new"]


def test_a_slow_handler_does_not_remove_the_same_news_told_again(store):
    def overtaken(name):
        drain(store)
        publish(store, name)

    publish(store, "case rested")
    heard = []
    outbox.drain(store, {"news": lambda name: (heard or overtaken(name), heard.append(name))})
    assert heard + drain(store) == ["case rested", "case rested"]
