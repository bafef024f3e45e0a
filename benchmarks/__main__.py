"""Time shiftlib beside its peers. Usage: python -m benchmarks [peers] [sliders] [alone] [study]

Five slower parts run only when named: coverage, lists, questions, survey and overlap.
"""

import os
import platform
import sys
from importlib import import_module

PARTS = [
    "peers",
    "sliders",
    "alone",
    "study",
    "coverage",
    "lists",
    "questions",
    "survey",
    "overlap",
]

if __name__ == "__main__":
    os.environ["TQDM_DISABLE"] = "1"
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    for part in sys.argv[1:] or PARTS[:4]:
        if part not in PARTS:
            sys.exit(__doc__)
        print()
        import_module(f"benchmarks.{part}").main()
