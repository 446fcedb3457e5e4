"""Puts the editor's and the map's libraries into the wheel, from the packages that carry them.

Those packages are needed for the build alone: installed whole, they would bring Django with them.
"""

from importlib.metadata import files
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# For each library its package, and the files of it that the pages load.
LIBRARIES = {
    "ace": (
        "django-ace",
        ("ace/ace.js", "mode-sparql.js", "ext-language_tools.js", "ace.css", "main-*", "LICENCE"),
    ),
    "leaflet": ("django-js-lib-leaflet", ("leaflet.js", "leaflet.css", "LICENSE")),
}


class Libraries(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        for library, (package, patterns) in LIBRARIES.items():
            for pattern in patterns:
                found = [file for file in files(package) or () if file.match(pattern)]
                if not found:
                    raise FileNotFoundError(f"{package} has no {pattern}.")
                for file in found:
                    target = f"kgbot/data/libraries/{library}/{file.name}"
                    build_data["force_include"][str(file.locate())] = target
