"""Make the map's backdrop: `python -m kgbot.backbone.gazetteers.basemap PACKAGES`.

PACKAGES is a folder for the source package, which is downloaded if it is missing.
The result is gzipped JSON. Each layer is a list of lines, and a line is longitude and latitude
by turns, in hundredths of a degree, each as the step from the point before.
"""

import gzip
import json
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import shapefile
import shapely

from kgbot.backbone.gazetteers.packages import package
from kgbot.shipped import shipped

_LAYERS = {
    "land": "land",
    "lakes": "lakes",
    "rivers": "rivers_lake_centerlines",
    "borders": "admin_0_boundary_lines_land",
}
_TOLERANCE_DEGREES = 0.012
# Natural Earth's rank of the least lakes and rivers that are kept.
_LEAST_RANK = 8


def _lines(earth: Path, layer: str) -> Iterator[list[int]]:
    with shapefile.Reader(next(earth.rglob(f"ne_10m_{_LAYERS[layer]}.shp"))) as reader:
        for each in reader.iterShapeRecords():
            if layer in ("lakes", "rivers") and each.record["scalerank"] > _LEAST_RANK:
                continue
            for points in np.split(np.array(each.shape.points), each.shape.parts[1:]):
                if len(points) > 1:
                    line = shapely.simplify(shapely.LineString(points), _TOLERANCE_DEGREES)
                    hundredths = (np.array(line.coords) * 100).round().astype(int)
                    yield np.diff(hundredths, axis=0, prepend=0).ravel().tolist()


def main(packages: Path) -> None:
    earth = package(packages, "cartopy_offlinedata")
    layers = {layer: list(_lines(earth, layer)) for layer in _LAYERS}
    text = json.dumps(layers, separators=(",", ":"))
    (shipped("gazetteers") / "basemap.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
