"""The reference pages as notebooks. Notebook 7 opens a link to Markdown as raw text."""

import json
import re
from pathlib import Path

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
LINK_TO_PAGE = re.compile(rb"(\]\((?:docs/)?(?:reference|api))\.md(?=[#)])")


def with_pages_as_notebooks(files: dict[Path, bytes]) -> dict[Path, bytes]:
    """The same files, with a notebook beside each page in docs/, and the links pointing to it."""
    linked = {place: LINK_TO_PAGE.sub(rb"\1.ipynb", text) for place, text in files.items()}
    pages = [place for place in linked if place.match("docs/*.md")]
    return linked | {page.with_suffix(".ipynb"): _as_notebook(linked[page]) for page in pages}


def _as_notebook(page: bytes) -> bytes:
    cell = {"cell_type": "markdown", "id": "page", "metadata": {}, "source": page.decode()}
    version = {"nbformat": 4, "nbformat_minor": 5}
    notebook = {"cells": [cell], "metadata": {"kernelspec": KERNEL}} | version
    return json.dumps(notebook, indent=1).encode()
