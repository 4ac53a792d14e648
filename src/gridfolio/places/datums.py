"""Coordinates: China's offset datums, and distances.

GCJ-02 adds a published, smooth offset of up to 700 m to WGS84 inside China. BD-09 adds Baidu's own to GCJ-02.
"""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

Datum = Literal["wgs84", "gcj02", "bd09"]
Degrees = NDArray[np.float64]

_EARTH_RADIUS_KM = 6371.0088
_KRASOVSKY_RADIUS_M = 6_378_245.0
_KRASOVSKY_ECCENTRICITY_SQUARED = 0.006693421622965943


def to_wgs84(latitude: ArrayLike, longitude: ArrayLike, datum: Datum) -> tuple[Degrees, Degrees]:
    """Latitudes and longitudes in WGS84, to within a metre."""
    north, east = np.asarray(latitude, dtype=float), np.asarray(longitude, dtype=float)
    if datum == "wgs84":
        return north, east
    if datum == "bd09":
        north, east = _bd09_to_gcj02(north, east)
    # The offset has no closed inverse, but it varies so slowly that a few fixed-point steps find it.
    true_north, true_east = north, east
    for _ in range(3):
        shift_north, shift_east = _gcj02_offset(true_north, true_east)
        true_north, true_east = north - shift_north, east - shift_east
    return true_north, true_east


def distance_km(north: ArrayLike, east: ArrayLike, other_north: ArrayLike, other_east: ArrayLike) -> Degrees:
    """The haversine distance."""
    phi, other_phi = np.radians(north), np.radians(other_north)
    across = np.cos(phi) * np.cos(other_phi) * np.sin(np.radians(np.subtract(east, other_east)) / 2) ** 2
    return np.asarray(2 * _EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.sin((phi - other_phi) / 2) ** 2 + across)))


def _bd09_to_gcj02(north: Degrees, east: Degrees) -> tuple[Degrees, Degrees]:
    x, y, wave = east - 0.0065, north - 0.006, np.pi * 3000 / 180
    radius = np.hypot(x, y) - 0.00002 * np.sin(y * wave)
    angle = np.arctan2(y, x) - 0.000003 * np.cos(x * wave)
    return radius * np.sin(angle), radius * np.cos(angle)


def _gcj02_offset(north: Degrees, east: Degrees) -> tuple[Degrees, Degrees]:
    x, y = east - 105, north - 35

    def waves(t: Degrees, *terms: tuple[float, float]) -> Degrees:
        return np.asarray(sum(2 / 3 * height * np.sin(t * np.pi * rate) for height, rate in terms))

    ripple = waves(x, (20, 6), (20, 2))
    north_m = -100 + 2 * x + 3 * y + 0.2 * y * y + 0.1 * x * y + 0.2 * np.sqrt(np.abs(x)) + ripple
    north_m += waves(y, (20, 1), (40, 1 / 3), (160, 1 / 12), (320, 1 / 30))
    east_m = 300 + x + 2 * y + 0.1 * x * x + 0.1 * x * y + 0.1 * np.sqrt(np.abs(x)) + ripple
    east_m += waves(x, (20, 1), (40, 1 / 3), (150, 1 / 12), (300, 1 / 30))

    flattened = 1 - _KRASOVSKY_ECCENTRICITY_SQUARED * np.sin(np.radians(north)) ** 2
    meridian_m = _KRASOVSKY_RADIUS_M * (1 - _KRASOVSKY_ECCENTRICITY_SQUARED) / flattened**1.5
    parallel_m = _KRASOVSKY_RADIUS_M / np.sqrt(flattened) * np.cos(np.radians(north))
    in_china = (east > 72.004) & (east < 137.8347) & (north > 0.8293) & (north < 55.8271)
    return np.degrees(north_m / meridian_m) * in_china, np.degrees(east_m / parallel_m) * in_china
