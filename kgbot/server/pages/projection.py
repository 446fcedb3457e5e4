"""A window on the globe, in an equirectangular projection that is true at its middle."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

WIDTH, HEIGHT = 1120, 640
NARROWEST, WIDEST = 0.02, 180.0
_GRID_STEPS = (0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30)

Coordinates = tuple[float, float]


@dataclass(frozen=True)
class Window:
    """`span` is the height in degrees."""

    latitude: float = 0
    longitude: float = 0
    span: float = WIDEST

    @classmethod
    def around(cls, points: Sequence[Coordinates], least: float = 0.4) -> "Window":
        latitudes, longitudes = zip(*points, strict=True)
        latitude = (min(latitudes) + max(latitudes)) / 2
        across = (max(longitudes) - min(longitudes)) * math.cos(math.radians(latitude))
        span = 1.2 * max(max(latitudes) - min(latitudes), across * HEIGHT / WIDTH)
        window = cls(latitude, (min(longitudes) + max(longitudes)) / 2, max(span, least)).zoomed(1)
        # Pushed away from a pole, a window gets narrower.
        return window if all(window.project(*point) for point in points) else cls()

    def zoomed(self, factor: float) -> "Window":
        span = min(max(self.span * factor, NARROWEST), WIDEST)
        if span == WIDEST:
            return Window()
        reach = 90 - span / 2
        return Window(min(max(self.latitude, -reach), reach), self.longitude, span)

    @property
    def breadth(self) -> float:
        """The width in degrees."""
        if self.span == WIDEST:
            return 360
        return self.span * WIDTH / HEIGHT / max(math.cos(math.radians(self.latitude)), 0.05)

    def project(self, latitude: float, longitude: float) -> tuple[float, float] | None:
        """The position in the picture, or None outside it."""
        x, y, inside = self.locate(latitude, longitude)
        return (x, y) if inside else None

    def locate(self, latitude: Any, longitude: Any) -> tuple[Any, Any, Any]:
        """x, y, and whether that is in the picture, for numbers or for arrays of them."""
        east = (longitude - self.longitude + 180) % 360 - 180
        x = (0.5 + east / self.breadth) * WIDTH
        y = (0.5 - (latitude - self.latitude) / self.span) * HEIGHT
        return x, y, (x >= 0) & (x <= WIDTH) & (y >= 0) & (y <= HEIGHT)

    def centred_on(self, x: float, y: float) -> "Window":
        longitude = self.longitude + (x / WIDTH - 0.5) * self.breadth
        latitude = self.latitude - (y / HEIGHT - 0.5) * self.span
        return Window(latitude, (longitude + 180) % 360 - 180, self.span)

    def parallels(self) -> Iterator[tuple[float, str]]:
        for degree in _grid(self.latitude, self.span):
            if position := self.project(degree, self.longitude):
                yield position[1], f"{abs(degree):g}°{'N' if degree >= 0 else 'S'}"

    def meridians(self) -> Iterator[tuple[float, str]]:
        for unwrapped in _grid(self.longitude, self.breadth):
            degree = (unwrapped + 180) % 360 - 180
            if position := self.project(self.latitude, degree):
                yield position[0], f"{abs(degree):g}°{'E' if degree >= 0 else 'W'}"


def _grid(middle: float, extent: float) -> list[float]:
    step = next((step for step in _GRID_STEPS if extent / step <= 8), _GRID_STEPS[-1])
    first, last = (math.ceil((middle + side * extent / 2) / step) for side in (-1, 1))
    return [round(index * step, 3) for index in range(first, last)]
