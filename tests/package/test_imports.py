"""Imports run one way, inside a function or not."""

import ast
import graphlib

import pytest

from tools.chapters import ROOT


def import_graph(package):
    """What each module imports, and the folders that Python has to open on the way."""
    paths = {
        ".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(
            ".__init__"
        ): path
        for path in package.rglob("*.py")
    }
    graph = {}
    for module, path in paths.items():
        wanted = set()
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                wanted |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{module} has a relative import"
                names = (f"{node.module}.{alias.name}" for alias in node.names)
                wanted |= {name if name in paths else node.module for name in names}
        folders = {name.rpartition(".")[0] for name in wanted}
        already_open = {module, module.rpartition(".")[0], package.name}
        graph[module] = (wanted | (folders - already_open)) & paths.keys()
    return graph


def test_no_import_runs_in_a_circle():
    graph = import_graph(ROOT / "shiftlib")
    assert "shiftlib.reporting.charts" in graph["shiftlib.reporting.page"]  # inside a function
    graphlib.TopologicalSorter(graph).prepare()


def test_a_circle_through_a_function_and_a_folder_is_found(tmp_path):
    (tmp_path / "p/sub").mkdir(parents=True)
    (tmp_path / "p/a.py").write_text("def f():\n    from p.sub.b import x")
    (tmp_path / "p/sub/__init__.py").write_text("from p import a")
    (tmp_path / "p/sub/b.py").write_text("x = 1")
    with pytest.raises(graphlib.CycleError):
        graphlib.TopologicalSorter(import_graph(tmp_path / "p")).prepare()
