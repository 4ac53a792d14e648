"""Baidu's geocoder, version 3. It runs only when the settings ask for it."""

import hashlib
import json
import os
import time
from collections.abc import Iterable
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from typing import Any, Self
from urllib.error import HTTPError
from urllib.parse import quote, quote_plus, urlencode, urlsplit
from urllib.request import urlopen

from gridfolio.errors import InputError
from gridfolio.places.datums import to_wgs84
from gridfolio.text import Text

ENDPOINT = "https://api.map.baidu.com/geocoding/v3/"
KEY_VARIABLE, SECRET_VARIABLE = "BAIDU_MAP_AK", "BAIDU_MAP_SK"
PAUSE_SECONDS = 0.35
"""Between requests, so as to stay under three a second. Each retry doubles it."""

_CACHE_FORMAT = 1
_ADDRESS_BYTES = 84
_ATTEMPTS = 5
_TIMEOUT_SECONDS = 15
_ANSWER_BYTES = 65_536
_DIVISION_LEVELS = {"国家": "province", "省": "province", "城市": "prefecture", "区县": "county"}
_SITE_CONFIDENCE = 50
"""From this confidence up, a point is taken as the site itself."""


@dataclass(frozen=True, slots=True)
class Point:
    latitude: float
    longitude: float
    precision: str


def signature(path: str, query: str, secret: str) -> str:
    """The ``sn`` of a key that is checked by signature. ``query`` is as it is sent."""
    return hashlib.md5(quote_plus(f"{path}?{query}{secret}").encode(), usedforsecurity=False).hexdigest()


class Baidu:
    """Looks addresses up once each, and keeps every answer on disk as it arrives."""

    def __init__(self, key: str, secret: str | None, cache: Path) -> None:
        self._key, self._secret, self._cache = key, secret, cache
        self._last_request = float("-inf")

    @classmethod
    def from_environment(cls, cache: str) -> Self:
        if not (key := os.environ.get(KEY_VARIABLE, "").strip()):
            raise InputError(
                Text(
                    f"Baidu's geocoder needs your key in the environment variable {KEY_VARIABLE}.",
                    f"使用百度地理编码须在环境变量 {KEY_VARIABLE} 中设置密钥。",
                )
            )
        return cls(key, os.environ.get(SECRET_VARIABLE, "").strip() or None, Path(cache).expanduser())

    def locate(self, addresses: Iterable[str]) -> dict[str, Point | None]:
        """Each address's point in WGS84, or None where Baidu knows of none."""
        wanted = sorted(set(addresses))
        try:
            self._cache.parent.mkdir(parents=True, exist_ok=True)
            self._cache.touch(mode=0o600)
            known = self._cached()
            for address in wanted:
                if address not in known:
                    known[address] = self._ask(address)
                    line = json.dumps({"format": _CACHE_FORMAT, "address": address, "result": known[address]})
                    with self._cache.open("a", encoding="utf-8") as cache:
                        cache.write(f"\n{line}")
        except OSError as error:
            raise InputError(
                Text(
                    f"Baidu's answers cannot be kept in {self._cache} ({error.strerror}). Set reading.geocoder_cache.",
                    f"无法将百度的结果保存到 {self._cache}（{error.strerror}），请设置 reading.geocoder_cache。",
                )
            ) from None
        return {address: _point(result) if (result := known[address]) else None for address in wanted}

    def _cached(self) -> dict[str, dict[str, Any] | None]:
        known = {}
        for line in self._cache.read_bytes().splitlines():
            try:
                entry = json.loads(line)
                if entry["format"] == _CACHE_FORMAT:
                    known[entry["address"]] = entry["result"]
            except (ValueError, KeyError, TypeError):
                continue  # A run that was killed leaves half a line.
        return known

    def _ask(self, address: str) -> dict[str, Any] | None:
        address = address.encode()[:_ADDRESS_BYTES].decode(errors="ignore")
        fields = {"address": address, "output": "json", "ret_coordtype": "gcj02ll", "ak": self._key}
        query = urlencode(fields, quote_via=quote)
        if self._secret:
            query += "&sn=" + signature(urlsplit(ENDPOINT).path, query, self._secret)
        for attempt in range(_ATTEMPTS):
            time.sleep(max(0, self._last_request + PAUSE_SECONDS * 2**attempt - time.monotonic()))
            self._last_request = time.monotonic()
            # Neither an exception nor Baidu's message is shown: either may quote the request, and so the key.
            try:
                with urlopen(f"{ENDPOINT}?{query}", timeout=_TIMEOUT_SECONDS) as response:
                    answer = json.loads(response.read(_ANSWER_BYTES))
                status = int(answer["status"])
                if status == 0:
                    _point(answer["result"])
                    return dict(answer["result"])
            except HTTPError as error:
                error.close()
                continue
            except (OSError, HTTPException, ValueError, KeyError, TypeError):
                continue
            if status == 2 or (status == 1 and "无相关结果" in str(answer.get("msg"))):
                return None
            if status not in (1, 401, 402):
                raise _stopped(_refusal(status))
        raise _stopped(
            Text("Baidu gave no usable answer. Check the connection.", "百度没有返回可用的结果，请检查网络。")
        )


def _point(result: dict[str, Any]) -> Point:
    north, east = to_wgs84(float(result["location"]["lat"]), float(result["location"]["lng"]), "gcj02")
    finer = "site" if int(result.get("confidence", 0)) >= _SITE_CONFIDENCE else "county"
    return Point(round(float(north), 6), round(float(east), 6), _DIVISION_LEVELS.get(result.get("level", ""), finer))


def _refusal(status: int) -> Text:
    if status == 4 or 300 <= status < 400:
        return Text(f"Baidu's quota is used up (status {status}).", f"百度配额已用完（状态码 {status}）。")
    return Text(
        f"Baidu refused the key (status {status}). Check {KEY_VARIABLE}, {SECRET_VARIABLE} and the key's permissions.",
        f"百度拒绝了密钥（状态码 {status}），请检查 {KEY_VARIABLE}、{SECRET_VARIABLE} 及密钥权限。",
    )


def _stopped(cause: Text) -> InputError:
    return InputError(
        Text(
            f"{cause.en} Its answers so far are saved, and a rerun carries on.",
            f"{cause.zh}已有结果均已保存，重新运行即可继续。",
        )
    )
