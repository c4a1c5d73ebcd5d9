"""What reaches a webhook or a chat service."""

import socket
from datetime import datetime

import pytest

from orchestration.alerts.sending.messages import compose
from orchestration.alerts.sending.targets import Target
from warehouse.home import Home
from warehouse.store.alerts import Alert


@pytest.mark.parametrize(
    "path",
    [
        "/in?k=1&k=2",
        "/in;v=1",
        "//a//b/",
        "/a/../b/./%7e%2f?sig=a%2bb+c%20d&flag&x=&ids[]=1|2&100%",
        "/?-a=1&+b=2&:c=3&format=html&verify=no",
    ],
)
def test_a_webhooks_address_is_sent_as_it_was_typed(hook, path):
    assert Target(f"{hook.url}{path}#part", "notify").send("Title", "Café") is None
    (post,) = hook.received
    assert post.request_line == f"POST {path} HTTP/1.1"
    assert (post.version, post.title, post.message, post.type) == ("1.0", "Title", "Café", "info")


def test_a_webhook_gets_its_login_and_escapes_only_for_what_a_request_cannot_hold(hook):
    assert Target(hook.url.replace("//", "//me:p%40ss@") + "/é b", "notify").send("a", "b") is None
    (post,) = hook.received
    assert (post.path, post.headers["Authorization"]) == ("/%C3%A9%20b", "Basic bWU6cEBzcw==")


def test_an_unusable_webhook_is_reported_without_its_address():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        closed = Target(f"http://127.0.0.1:{unused.getsockname()[1]}/SECRET", "notify")
        assert closed.send("a", "b") == "it was unreachable, or refused"
    for url in ("http://", "http://127.0.0.1:port/", "http://[/"):
        assert Target(url, "notify").send("a", "b").startswith("it is not a webhook's address")


@pytest.mark.parametrize(("length", "parts"), [(50, 1), (95, 2)])
def test_a_services_size_limit_counts_the_title(hook, monkeypatch, length, parts):
    # Like a chat service that has no field for a title.
    monkeypatch.setattr("apprise.plugins.custom_json.NotifyJSON.body_maxlen", 100)
    monkeypatch.setattr("apprise.plugins.custom_json.NotifyJSON.title_maxlen", 0)
    body = ("word " * 20)[:length].strip()
    assert Target(hook.url.replace("http", "json"), "notify").send("Winnow: 2 alerts", body) is None
    sent = [post.message for post in hook.received]
    assert len(sent) == parts and max(map(len, sent)) <= 100
    assert " ".join(sent).split() == ["Winnow:", "2", "alerts", *body.split()]


@pytest.mark.parametrize(
    "call",
    [
        *("<!channel>", "<!here|here>", "<!subteam^S1>", "<@U1>", "<#C1>", "<users/all>"),
        *("<at>Ann</at>", "<https://x.test|Lamp>", "@everyone", "@room", "@**all**"),
    ],
)
def test_no_text_calls_anyone_in_a_chat(tmp_path, call):
    message, url = f"Lamp {call} <5 kg> [a](https://x.test)", f"https://shop.test/@ann/{call}"
    alert = Alert(
        kind="price_drop", message=message, url=url, harvest_id=1, raised_at=datetime(2026, 1, 1)
    )
    title, body = compose(Home(tmp_path), [(call, alert)])
    assert call not in title + body
    assert " <5 kg> [a] (https://x.test)\nhttps://shop.test/@ann/" in body
