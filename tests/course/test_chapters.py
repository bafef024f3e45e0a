"""What nbval does not look at: how a chapter is stored, and what its cells compute."""

import pytest

from tools.chapters import CHAPTERS


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_reader_with_no_kernel_sees_everything(chapter):
    code = [cell for cell in CHAPTERS[chapter].cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert "widgets" not in CHAPTERS[chapter].metadata
    for cell in code:
        for output in cell.outputs:
            assert output.output_type != "error" and output.get("name") != "stderr"
            assert not any("widget" in kind for kind in output.get("data", {}))
            if "image/png" in output.get("data", {}):
                assert len(output.metadata["image/png"]["alt"]) > 30
        if "explorers." in cell.source:
            assert "image/png" in cell.outputs[-1].data
