"""Print each dependency at its lowest declared version. Usage: python -m tools.lowest"""

import re
import tomllib
from pathlib import Path

PROJECT = Path(__file__).parent.parent / "pyproject.toml"

if __name__ == "__main__":
    for dependency in tomllib.loads(PROJECT.read_text())["project"]["dependencies"]:
        print(re.sub(r">=([\d.]+).*", r"==\1", dependency))
