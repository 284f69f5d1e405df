import json
import socket
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlsplit

import ifaddr
import pytest

from voicehost.dialogue.view import View
from voicehost.errors import Failure
from voicehost.page import site
from voicehost.page.caption import Caption
from voicehost.page.network import lan_addresses

ROUTES = ["/", "/page.js", "/page.css", "/font.ttf", "/qr.svg", "/state", "/events"]


def fetch(link, route, body=None, query=None, **headers):
    url = urlsplit(link)
    connection = HTTPConnection(url.hostname, url.port, timeout=20)
    connection.request(
        "GET" if body is None else "POST",
        f"{route}?{url.query if query is None else query}",
        json.dumps(body) if isinstance(body, dict) else body,
        {"Content-Type": "application/json", "Connection": "close", **headers},
    )
    return connection.getresponse()


def views(stream):
    return (json.loads(line[5:]) for line in stream if line.startswith(b"data: "))


def test_by_default_only_this_machine_is_served(serve, monkeypatch):
    bound = []
    create = socket.create_server
    monkeypatch.setattr("voicehost.page.network._EVERY_INTERFACE", "must not be used")
    monkeypatch.setattr(socket, "create_server", lambda at: bound.append(at) or create(at))
    _, link = serve()
    assert bound == [("127.0.0.1", 0)]
    assert "default-src 'none'" in fetch(link, "/").headers["Content-Security-Policy"]


def test_every_route_needs_the_token_in_lan_mode(serve, typed):
    _, link = serve(lan=True)
    for query in ("", "token=", "token=wrong", "token=%C3%A9%FF"):
        assert {fetch(link, route, query=query).status for route in ROUTES} == {403}
        assert fetch(link, "/say", {"text": "quit"}, query).status == 403
    assert typed.empty()
    assert {fetch(link, route).status for route in ROUTES} == {200}
    assert urlsplit(serve(lan=True)[1]).query != urlsplit(link).query


@pytest.mark.parametrize("lan", [False, True])
def test_other_hosts_and_origins_are_refused(serve, typed, lan):
    _, link = serve(lan)
    here = urlsplit(link)
    strangers = [{"Host": f"example.test:{here.port}"}, {"Host": "127.0.0.1:1"}]
    strangers += [{"Origin": o} for o in ("http://example.test", "null", "http://127.0.0.1:1")]
    for headers in strangers:
        assert fetch(link, "/state", **headers).status == 403
        assert fetch(link, "/say", {"text": "quit"}, **headers).status == 403
    assert typed.empty()
    assert fetch(link, "/say", {"text": "ready"}, Origin=f"http://{here.netloc}").status == 204


def test_input_is_one_bounded_line(serve, typed):
    _, link = serve()
    for body in ("", "[", "[]", "[" * 4000, b"\xff", {"text": 3}, {"text": " "}):
        assert fetch(link, "/say", body).status == 400
    assert fetch(link, "/say", {"text": "a" * 301}).status == 400
    assert fetch(link, "/say", {"text": "a" * 5000}).status == 413
    assert fetch(link, "/say", {"text": "a"}, **{"Content-Type": "text/plain"}).status == 415
    assert fetch(link, "/say", {"text": "thé\nquit\x1b\ud800"}).status == 204
    assert list(typed.queue) == ["thé quit"]


def test_a_flood_of_input_is_cut_off(serve, typed, monkeypatch):
    monkeypatch.setattr(site, "time", SimpleNamespace(monotonic=lambda: 0.0))
    _, link = serve()
    statuses = [fetch(link, "/say", {"text": "score"}).status for _ in range(25)]
    assert statuses == [204] * 20 + [429] * 5
    assert typed.qsize() == 20


def test_a_screen_that_never_reads_holds_up_nobody(serve):
    table, link = serve()
    stalled, watching = fetch(link, "/events"), views(fetch(link, "/events"))
    for step in range(1, 41):  # far more than the stalled screen's socket can hold
        table.show(View(theme="x" * 500_000, step=step))
        assert any(view["step"] == step for view in watching)
    assert not stalled.closed


def test_the_number_of_screens_is_bounded(serve):
    _, link = serve()
    streams = [fetch(link, "/events") for _ in range(site.MAX_SCREENS + 1)]
    assert [stream.status for stream in streams[-2:]] == [200, 503]


def test_the_last_view_arrives_before_the_page_closes(serve):
    table, link = serve()
    watching = views(fetch(link, "/events"))
    table.show(View(line="Goodbye!"))
    table.close()
    assert list(watching)[-1]["line"] == "Goodbye!"
    table.show(View(line="Nobody is listening."))


def test_a_busy_port_is_replaced_unless_it_was_asked_for(serve, monkeypatch):
    busy = urlsplit(serve()[1]).port
    with pytest.raises(Failure, match=f"port {busy}"):
        serve(port=busy)
    monkeypatch.setattr("voicehost.page.table.DEFAULT_PORT", busy)
    assert urlsplit(serve(port=busy)[1]).port != busy


def test_the_terminal_code_is_a_block_of_plain_characters(serve):
    lines = serve(lan=True)[0].qr_text().split("\n")
    assert set("".join(lines)) == set(" ▀▄█")
    assert len(set(map(len, lines))) == 1


def test_the_home_network_is_preferred(monkeypatch):
    cards = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "169.254.3.3", "wlan0": "10.0.0.7"}
    adapters = [ifaddr.Adapter(n, n, [ifaddr.IP(ip, 24, n)]) for n, ip in cards.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert lan_addresses() == ["10.0.0.7", "172.17.0.1", "169.254.3.3"]


def test_lines_said_in_one_burst_are_shown_together():
    caption = Caption()
    caption.add("Two points.", 1.0)
    caption.add("A fruit", 1.0)
    assert caption.add("Ready?", 1.0) == "Two points. A fruit. Ready?"
    assert caption.add("Ready?", 5.0) == "Two points. A fruit. Ready?"
    assert caption.add("A match!", 6.0) == "A match!"
    caption.end_burst()
    assert caption.add("Banked.", 6.0) == "Banked."
