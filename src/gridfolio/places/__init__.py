"""Where projects are: an offline gazetteer, datums, and Baidu's geocoder on request."""

from gridfolio.places.gazetteer import chinese_division_names
from gridfolio.places.placing import place_projects

__all__ = ["chinese_division_names", "place_projects"]
