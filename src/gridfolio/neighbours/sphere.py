"""Distances between projects over the Earth's surface."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gridfolio.neighbours.groups import Floats, Groups, Integers, Pairs

EARTH_RADIUS_KM = 6371.0088


@dataclass(frozen=True)
class Sites:
    points: Floats
    """Three rows, of x, y and z on the unit sphere. A project with no site has NaN."""

    @classmethod
    def at(cls, latitude: Floats, longitude: Floats) -> Self:
        north, east = np.radians(latitude), np.radians(longitude)
        return cls(np.stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]))

    def distance_km(self, pairs: Pairs) -> Floats:
        """Great-circle distance, NaN where a project has no site."""
        chord = np.sqrt(sum((axis[pairs.first] - axis[pairs.second]) ** 2 for axis in self.points))
        return _arc_km(chord)

    def largest_distance_km(self) -> float:
        points = np.unique(self.points.T[np.isfinite(self.points[0])], axis=0)
        if len(points) < 2:
            return 0.0
        from_centre = np.linalg.norm(points - points.mean(axis=0), axis=1)
        order = np.argsort(-from_centre)
        points, from_centre = points[order], from_centre[order]
        longest = 0.0
        for index, point in enumerate(points):
            # Two points are no further apart than their distances from the centre add up to.
            rivals = points[index + 1 : np.searchsorted(-from_centre, from_centre[index] - longest, side="right")]
            if not len(rivals):
                break
            longest = max(longest, float(np.linalg.norm(rivals - point, axis=1).max()))
        return float(_arc_km(np.array(longest)))

    def cells(self, side_km: float, grids: int) -> Groups:
        """The cubes of several grids, each shifted along the diagonal by an equal part of the side.

        With four grids, any two sites within a quarter of the side share a cube: each of the three axes can part
        them in one grid at most.
        """
        placed = np.flatnonzero(np.isfinite(self.points[0]))
        # Cubes of 100 m or more keep the three indices and the grid within one 64-bit key.
        scaled = (self.points[:, placed] + 1) * EARTH_RADIUS_KM / max(side_km, 0.1)
        keys = []
        for grid in range(grids):
            x, y, z = (scaled + grid / grids).astype(np.int64)
            keys.append(((x << 18 | y) << 18 | z) * grids + grid)
        return Groups.of(np.tile(placed, grids), np.concatenate(keys), self.points.shape[1])

    def along_a_curve(self) -> Integers:
        """Each site's position on a Z-order curve, along which neighbours are mostly near. No site comes first."""
        x, y, z = (np.nan_to_num(self.points + 1) * 2**19).astype(np.int64)
        bits = [((x >> bit & 1) << 2 | (y >> bit & 1) << 1 | z >> bit & 1) << 3 * bit for bit in range(21)]
        return np.asarray(np.sum(bits, axis=0))


def _arc_km(chord: Floats) -> Floats:
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.minimum(chord / 2, 1))
