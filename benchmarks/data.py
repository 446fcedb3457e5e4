"""Where the outside corpora and books are."""

import os
from pathlib import Path


def data_folder() -> Path:
    if "KGBOT_DATA" not in os.environ:
        raise SystemExit("Set KGBOT_DATA to the folder of corpora and books.")
    return Path(os.environ["KGBOT_DATA"])
