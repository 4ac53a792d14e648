"""Baidu's geocoder, against a server on this machine that answers as Baidu documents."""

import hashlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, quote_plus, urlencode, urlsplit

import polars as pl
import pytest

from gridfolio.errors import InputError
from gridfolio.places import baidu
from gridfolio.register import read_register
from gridfolio.settings import ReadingSettings

KEY = "made-up-key"
NO_MATCH = {"status": 1, "msg": "Internal Service Error:无相关结果", "results": []}
ADDRESSES = [{"name": "青岭工程", "place": "北京市东城区一号院"}, {"name": "白沙湾工程", "place": "北京市东城区二号院"}]


def found(north=39.91640428, east=116.4102445, level="门址", confidence=80):
    result = {"location": {"lng": east, "lat": north}, "precise": 1, "confidence": confidence, "level": level}
    return {"status": 0, "result": result}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((time.monotonic(), self.path))
        answer = self.server.answers.pop(0) if self.server.answers else found()
        self.send_response(answer if isinstance(answer, int) else 200)
        self.end_headers()
        self.wfile.write(answer if isinstance(answer, bytes) else json.dumps(answer).encode())

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.answers = [], []
        monkeypatch.setattr(baidu, "ENDPOINT", f"http://127.0.0.1:{server.server_port}/geocoding/v3/")
        monkeypatch.setattr(baidu, "PAUSE_SECONDS", 0.002)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv(baidu.KEY_VARIABLE, KEY)
        monkeypatch.delenv(baidu.SECRET_VARIABLE, raising=False)
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def read(tmp_path):
    def read(rows, geocoder="baidu"):
        settings = ReadingSettings(geocoder=geocoder, geocoder_cache=str(tmp_path / "缓存" / "baidu.jsonl"))
        return read_register(pl.DataFrame(rows), settings).projects

    return read


def asked(server, field="address"):
    return [parse_qs(urlsplit(path).query)[field][0] for _, path in server.requests]


def test_nothing_is_sent_unless_asked_for(server, read):
    assert read(ADDRESSES, ReadingSettings().geocoder)["place_source"].to_list() == ["place"] * 2
    assert server.requests == []


def test_a_point_is_converted_cached_and_free_of_the_key(server, read, tmp_path):
    for _ in range(2):
        row = read([ADDRESSES[0]] * 2).row(0, named=True)
        assert (row["latitude"], row["longitude"]) == pytest.approx((39.915, 116.404), abs=1e-5)
        assert (row["place_source"], row["place_precision"]) == ("baidu", "site")
    assert (asked(server), asked(server, "ret_coordtype"), asked(server, "ak")) == (
        ["北京市东城区一号院"],
        ["gcj02ll"],
        [KEY],
    )
    assert KEY not in (tmp_path / "缓存" / "baidu.jsonl").read_text(encoding="utf-8")


def test_only_places_and_station_names_are_sent(server, read):
    rows = [
        {"name": "河北保定青岭220千伏变电站扩建工程", "place": None, "latitude": None, "longitude": None},
        {"name": "白沙湾220千伏变电站扩建工程"},
        {"name": "北京石门坳变电站工程", "latitude": 40.0, "longitude": 116.0},
        {"name": "长地址工程", "place": "北京市" + "长" * 40},
    ]
    read(rows)
    assert asked(server) == ["北京市" + "长" * 25, "河北省保定市青岭变电站"]


@pytest.mark.parametrize("answer", [NO_MATCH, found(level="城市", confidence=20), found(north=23.1, east=113.3)])
def test_no_match_a_coarser_one_or_a_faraway_one_leaves_the_offline_place(server, read, answer):
    server.answers.append(answer)
    for _ in range(2):
        assert read(ADDRESSES[:1]).select("place_source", "place_precision").row(0) == ("place", "county")
    assert len(server.requests) == 1


def test_temporary_failures_are_retried_ever_more_slowly(server, read, monkeypatch):
    monkeypatch.setattr(baidu, "PAUSE_SECONDS", 0.01)
    server.answers += [{"status": 401}, {"status": 1, "msg": "Internal Service Error"}, 503, b"<html>"]
    assert read(ADDRESSES[:1])["place_source"][0] == "baidu"
    assert server.requests[-1][0] - server.requests[0][0] > 0.01 * (4 + 8 + 16) / 2


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ([{"status": 302, "message": KEY}], "quota"),
        ([{"status": 240, "message": KEY}], "refused the key"),
        ([{"status": 101}], "refused the key"),
        ([{"status": 0}] * 5, "no usable answer"),
    ],
)
def test_a_stop_is_clear_and_loses_nothing(server, read, answers, cause):
    server.answers += [found(), *answers]
    with pytest.raises(InputError, match=cause) as caught:
        read(ADDRESSES)
    assert KEY not in repr(caught.value)
    server.requests.clear()
    assert read(ADDRESSES)["place_source"].to_list() == ["baidu"] * 2
    assert len(server.requests) == 1


def test_a_cache_cut_short_keeps_its_whole_lines(server, read, tmp_path):
    read(ADDRESSES)
    cache = tmp_path / "缓存" / "baidu.jsonl"
    cache.write_bytes(cache.read_bytes()[:-9])
    for _ in range(2):
        read(ADDRESSES)
    assert len(server.requests) == 3


def test_a_missing_key_is_named(server, read, monkeypatch):
    monkeypatch.delenv(baidu.KEY_VARIABLE)
    with pytest.raises(InputError, match=baidu.KEY_VARIABLE):
        read(ADDRESSES)


def test_the_signature_is_the_one_in_baidus_example():
    query = urlencode({"address": "百度大厦", "output": "json", "ak": "yourak"})
    assert baidu.signature("/geocoder/v2/", query, "yoursk") == "7de5a22212ffaa9e326444c75a58f9a0"


def test_a_request_is_signed_as_it_is_sent(server, read, monkeypatch):
    monkeypatch.setenv(baidu.SECRET_VARIABLE, "made-up-secret")
    read(ADDRESSES[:1])
    unsigned, signature = server.requests[0][1].split("&sn=")
    assert signature == hashlib.md5(quote_plus(unsigned + "made-up-secret").encode()).hexdigest()
