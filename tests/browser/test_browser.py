"""The course in JupyterLab, in a real Chromium."""

import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

from shiftlib import explorers, figures
from tools.browser import (
    command,
    open_course,
    read_notebook,
    run_notebook,
    running_lab,
    write_notebook,
)
from tools.chapters import CHAPTERS, PATHS, outputs

TALL = 30_000  # so that JupyterLab renders a whole chapter at once
STILL = "Run the chapter to bring its sliders"
IMPORTS = "import shiftlib as sl\nfrom shiftlib import explorers, figures\n"
NAMES = """names = ["$x$", "<b>"]
problem = sl.Problem.from_counts([[9, 1], [1, 9]], [5, 5], names, cells=names, classes=names)
"""
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("course")


@pytest.fixture(scope="module")
def lab(browser, folder):
    with running_lab(folder) as address:
        page = browser.new_page()
        page.set_default_timeout(60_000)
        open_course(page, address)
        yield page
        page.close()


@pytest.fixture
def page(lab):
    resize(lab, 1280)
    return lab


def resize(page, width, height=8_000):
    page.set_viewport_size({"width": width, "height": height})
    page.wait_for_function(f"jupyterapp.shell.node.offsetWidth === {width}")
    page.evaluate(
        "async () => { for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame); }"
    )


def shown(page):
    return page.locator(".jp-Notebook:visible")


def run(page, folder, name, *sources):
    write_notebook(folder / name, [*map(new_code_cell, sources), new_markdown_cell("$y$")])
    run_notebook(page, name)
    return shown(page)


@pytest.fixture(scope="module")
def gallery(lab, folder):
    """Run every explorer once, and give a function that brings one of them to the front."""
    run(lab, folder, "all.ipynb", IMPORTS, *(f"explorers.{name}()" for name in explorers.__all__))

    def find(name):
        command(lab, "docmanager:open", path="all.ipynb")
        explorer = shown(lab).locator(".shiftlib-explorer").nth(explorers.__all__.index(name))
        explorer.get_by_role("button", name="Reset").click()
        return explorer

    return find


def test_run_a_chapter_and_move_a_slider_by_keyboard(page):
    resize(page, 1280, TALL)
    run_notebook(page, PATHS[3].name)
    notebook = shown(page)
    picture, caption = (
        notebook.locator(".shiftlib-explorer img"),
        notebook.locator(".shiftlib-caption"),
    )
    expect(caption).to_contain_text("prevalence of 0.880")
    before = picture.get_attribute("src")
    notebook.get_by_role("slider", name="Target rows in a").press("ArrowRight")
    expect(caption).to_contain_text("prevalence of 0.904")
    expect(picture).not_to_have_attribute("src", before)
    expect(picture).to_have_attribute("alt", re.compile("prevalence of 0.904"))
    notebook.get_by_role("button", name="Reset").press("Enter")
    expect(caption).to_contain_text("prevalence of 0.880")
    expect(notebook.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
    expect(notebook.locator("details p", has_text="The camera rejects only")).to_be_hidden()
    notebook.locator("summary", has_text="Solution").first.click()
    expect(notebook.locator("details p", has_text="The camera rejects only")).to_be_visible()


@pytest.mark.parametrize("trusted", [True, False])
def test_run_save_restart_and_reopen_shows_the_picture(page, folder, trusted):
    name = f"saved_{trusted}.ipynb"
    notebook = run(page, folder, name, IMPORTS + "explorers.label_shift()")
    picture = notebook.locator("img:visible")

    def expect_one_picture(live):
        expect(notebook.get_by_role("slider")).to_have_count(2 if live else 0)
        expect(notebook.get_by_text(STILL)).to_be_visible(visible=not live)
        expect(picture).to_have_count(1)
        expect(notebook.get_by_text("prevalence of 0.880").locator("visible=true")).to_have_count(1)
        assert picture.evaluate("image => image.decode().then(() => image.naturalWidth)") > 800
        assert not re.search("widget|jp-Output", notebook.inner_text())

    expect_one_picture(live=True)
    command(page, "docmanager:save")
    page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect_one_picture(live=False)
    page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    page.evaluate("() => jupyterapp.shell.currentWidget.dispose()")
    if not trusted:  # any change breaks its signature, as moving to another computer does
        saved = nbformat.read(folder / name, 4)
        saved.cells.append(new_markdown_cell("A note."))
        nbformat.write(saved, folder / name)
    command(page, "docmanager:open", path=name)
    expect(notebook.get_by_text("Error displaying widget")).to_have_count(int(trusted))
    expect_one_picture(live=False)
    run_notebook(page, name)
    expect_one_picture(live=True)


@pytest.mark.parametrize("width", [1280, 960, 800])
def test_controls_have_names_and_room(page, gallery, width):
    resize(page, width)
    measure = """explorer => [...explorer.querySelectorAll(".shiftlib-slider")].map(slider => {
      const parts = ["span", "[type=range]", "[type=text]"];
      return [...parts.map(part => slider.querySelector(part)), explorer].map(part => {
        const {left, right} = part.getBoundingClientRect();
        const text = part.textContent || part.value;
        return {left, right, text, cut: part.scrollWidth > part.clientWidth + 1};
      });
    })"""
    for name in explorers.__all__:
        explorer = gallery(name)
        sliders = explorer.evaluate(measure)
        assert sliders
        for label, track, readout, whole in sliders:
            assert track["right"] - track["left"] >= 150
            assert label["right"] <= track["left"] and track["right"] <= readout["left"]
            assert not (label["cut"] or readout["cut"] or whole["cut"])
            assert readout["text"]
            expect(explorer.get_by_role("slider", name=label["text"], exact=True)).to_be_visible()
            expect(explorer.get_by_role("textbox", name=label["text"], exact=True)).to_be_visible()


def test_a_set_up_button_applies_its_settings_and_marks_one_control(page, gallery):
    explorer = gallery("label_shift")
    explorer.get_by_role("button", name="2. Make the classes alike").click()
    expect(explorer).to_contain_text("With 75 rows in a")
    expect(explorer).to_contain_text("Now move “Class 0 rows in a, of 600”")
    other, marked = explorer.locator(".shiftlib-slider").all()
    expect(other).to_have_css("border-top-color", "rgba(0, 0, 0, 0)")
    expect(marked).not_to_have_css("border-top-color", "rgba(0, 0, 0, 0)")


def boxes_show(explorer, *texts):
    for box, text in zip(explorer.get_by_role("textbox").all(), texts, strict=True):
        expect(box).to_have_value(text)


def test_counts_typed_with_tab_or_a_click_between_are_applied_and_reset_clears_them(page, gallery):
    explorer = gallery("your_table")
    boxes = explorer.get_by_role("textbox").all()
    boxes[0].click()
    for count in ("300", "1,200", "1800"):
        page.keyboard.type(count)
        page.keyboard.press("Tab")
    for box, count in zip(boxes[3:], ("200", "400", "1,600")):
        box.click()
        page.keyboard.type(count)
    explorer.locator("img").click()
    boxes_show(explorer, "300", "1,200", "1,800", "200", "400", "1,600")
    # The cells' error rates are 0.1 and 0.2, with source shares 1/2 and target shares 1/5 and 4/5.
    expect(explorer).to_contain_text("Source: risk 0.150. Covariate shift: risk 0.180.")
    boxes[0].fill("5")
    explorer.get_by_role("button", name="Reset").click()
    boxes_show(explorer, "70", "30", "200", "300", "400", "100")
    expect(explorer).to_contain_text("Source: risk 0.700. Covariate shift: risk 0.660.")


def test_a_sign_a_point_or_a_paste_after_tab_is_read_in_full(page, gallery):
    explorer = gallery("beyond_the_table")
    tilt, sharpness = explorer.get_by_role("textbox").all()
    for typed, applied in [("3", "3"), ("-5", "0.5"), ("2", "2"), (".5", "0.5")]:
        tilt.click()
        page.keyboard.press("Tab")
        page.keyboard.type(f"{typed}\n")
        expect(sharpness).to_have_value(applied)
    tilt.fill("1.5")
    for key in ("Enter", "Control+c", "Tab", "Control+v", "Enter"):
        page.keyboard.press(key)
    boxes_show(explorer, "1.5", "1.5")
    page.keyboard.press("ArrowUp")
    boxes_show(explorer, "1.5", "2")
    # An arrow steps from what was just typed, even before the kernel has answered.
    sharpness.fill("0.5")
    sharpness.evaluate(
        """box => ["Enter", "ArrowUp"].forEach(key =>
            box.dispatchEvent(new KeyboardEvent("keydown", {key})))"""
    )
    boxes_show(explorer, "1.5", "0.75")


def test_a_second_click_on_a_box_replaces_its_number_too(page, gallery):
    explorer = gallery("your_table")
    box = explorer.get_by_role("textbox").first
    for count, risk in [("120", "0.640"), ("50", "0.675")]:
        box.click()
        page.keyboard.type(f"{count}\n")
        expect(explorer).to_contain_text(f"Covariate shift: risk {risk}")
        expect(box).to_have_value(count)


def test_a_drag_ends_on_the_picture_of_its_last_setting(page, gallery):
    explorer = gallery("label_shift")
    track = explorer.get_by_role("slider").first
    track.hover()
    page.mouse.down()
    page.mouse.move(0, track.bounding_box()["y"], steps=60)
    page.mouse.up()
    expect(explorer).to_contain_text("With 0 rows in a")
    expect(track).to_have_value("0")


def test_a_box_shows_what_is_applied_whatever_is_typed(page, gallery):
    explorer = gallery("worst_case")
    percent, rows, _ = explorer.get_by_role("textbox").all()
    for typed, applied in [("83", 83), ("250", 100), ("many", 100), ("", 100), ("-4", 0)]:
        percent.fill(typed)
        percent.press("Enter")
        expect(percent).to_have_value(str(applied))
        expect(explorer).to_contain_text(f"With {applied} of 100 rows")
    rows.fill("1,200")
    rows.press("Tab")
    expect(explorer).to_contain_text("The nearest setting is 1,000.")
    slider = explorer.get_by_role("slider", name="Target rows", exact=True)
    slider.press("ArrowRight")
    boxes_show(explorer, "0", "2,000", "95")
    expect(explorer).to_contain_text("With 0 of 2,000 rows")
    expect(slider).to_have_attribute("aria-valuetext", "2,000")
    expect(explorer.get_by_role("status")).to_be_empty()


def test_a_late_answer_from_the_kernel_does_not_break_into_a_number(page, gallery):
    explorer = gallery("label_shift")
    box = explorer.get_by_role("textbox").first
    box.click()
    page.keyboard.type("4")
    track = explorer.get_by_role("slider").first
    track.evaluate("track => { track.stepUp(); track.dispatchEvent(new Event('input')); }")
    expect(explorer).to_contain_text("With 71 rows in a")
    page.keyboard.type("5\n")
    expect(explorer).to_contain_text("With 45 rows in a")
    expect(box).to_have_value("45")


@pytest.fixture
def commands(page):
    """Gives the names of the notebook commands that JupyterLab has run during the test."""
    page.evaluate("""() => {
      window.commandsRun = [];
      window.noteCommand ??= (_, {id}) => commandsRun.push(id);
      jupyterapp.commands.commandExecuted.connect(noteCommand);
    }""")
    notebook_commands = "commandsRun.filter(id => /^(notebook|kernelmenu|runmenu):/.test(id))"
    return lambda: page.evaluate(notebook_commands)


@pytest.mark.parametrize("part", ["[type=text]", "[type=range]", "span"])
def test_400_typed_at_any_part_of_a_slider_goes_to_its_box(page, gallery, commands, part):
    explorer = gallery("spend_labels")
    budget = explorer.locator(".shiftlib-slider", has_text="Budget")
    budget.locator(part).first.click()
    page.keyboard.type("400\n", delay=30)
    expect(budget.get_by_role("textbox")).to_have_value("400")
    expect(explorer).to_contain_text("With 200 labels in a")
    assert commands() == []


def test_keys_at_a_button_are_no_commands_but_keys_at_the_cell_still_are(page, gallery, commands):
    explorer = gallery("worst_case")
    for name in ("Reset", "Wilson"):
        explorer.get_by_role("button", name=name).click()
        page.keyboard.type("00ddmx")
    explorer.get_by_role("slider").first.focus()
    page.keyboard.type("ddmx")
    assert commands() == []
    explorer.locator("img").click()
    page.keyboard.press("j")
    page.wait_for_function("commandsRun.includes('notebook:move-cursor-down')")


def test_a_live_explorer_hides_its_still_and_no_other(page, folder):
    chapter = [cell for cell in CHAPTERS[3].cells if "explorer" in cell.metadata]
    live = new_code_cell(IMPORTS + "explorers.label_shift()")
    write_notebook(folder / "bare.ipynb", [live, *chapter])
    command(page, "docmanager:open", path="bare.ipynb")
    page.evaluate("async () => { await jupyterapp.shell.currentWidget.sessionContext.ready; }")
    command(page, "notebook:run-cell")
    shown(page).get_by_role("slider").first.wait_for()
    own_still, live, other_still = (shown(page).locator("img").nth(n) for n in range(3))
    expect(own_still).to_be_hidden()
    expect(live).to_be_visible()
    expect(other_still).to_be_visible()
    assert [notice.is_visible() for notice in shown(page).get_by_text(STILL).all()] == [False, True]


def test_the_glossary_link_opens_a_notebook_which_every_front_end_renders(page):
    command(page, "docmanager:open", path=PATHS[0].name)
    shown(page).get_by_role("link", name="glossary").click()
    expect(shown(page).get_by_role("heading", name="Glossary")).to_be_visible()
    assert page.evaluate("jupyterapp.shell.currentWidget.context.path") == "docs/reference.ipynb"


def luminance(button):
    colour = button.evaluate("button => getComputedStyle(button).backgroundColor")
    channels = [float(part) / 255 for part in re.findall(r"[\d.]+", colour)]
    return sum(weight * part**2.2 for weight, part in zip((0.2126, 0.7152, 0.0722), channels))


@pytest.mark.parametrize("theme", ["JupyterLab Dark", "JupyterLab Light"])
def test_the_selected_button_stands_out(page, gallery, theme):
    command(page, "apputils:change-theme", theme=theme)
    expect(page.locator("body")).to_have_attribute("data-jp-theme-name", theme)
    explorer = gallery("worst_case")
    explorer.get_by_role("button", name="Wilson").click()
    selected = explorer.get_by_role("button", name="Wilson", pressed=True)
    other = explorer.get_by_role("button", name="Wald", pressed=False)
    darker, lighter = sorted([luminance(selected), luminance(other)])
    assert (lighter + 0.05) / (darker + 0.05) > 4.5


def test_a_figure_has_a_description_out_of_sight_and_ignores_pyplot(page, folder):
    pyplot = (
        "import matplotlib.pyplot as plt\nplt.style.use('dark_background')\nplt.close(plt.figure())"
    )
    figure = "figures.causes()"
    notebook = run(page, folder, "figure.ipynb", IMPORTS, figure, pyplot, figure)
    expect(notebook.locator(".jp-OutputArea img")).to_have_count(2)
    descriptions = notebook.get_by_text(f"Picture: {figures.causes().alt}")
    expect(descriptions).to_have_count(2)
    assert descriptions.first.bounding_box()["height"] <= 1
    command(page, "docmanager:save")
    _, before, _, after, _ = nbformat.read(folder / "figure.ipynb", 4).cells
    assert before.outputs == after.outputs


def test_labels_are_neither_html_nor_mathematics(page, folder):
    sources = IMPORTS + NAMES + "sl.report(problem)", "explorers.your_table(problem)"
    notebook = run(page, folder, "labels.ipynb", *sources)
    notebook.get_by_role("button", name="Reset").wait_for()
    notebook.locator(".jp-MarkdownCell mjx-container").wait_for()
    page.wait_for_timeout(500)  # outputs are typeset a moment after they appear
    report = notebook.locator(".jp-CodeCell .jp-OutputArea").first
    expect(report).to_contain_text("$x$")
    expect(report).to_contain_text("<b>")
    expect(notebook.locator(".jp-OutputArea mjx-container")).to_have_count(0)
    expect(notebook.get_by_text("Source rows in $x$, Y=<b>")).to_be_visible()


@pytest.fixture(scope="module", params=CHAPTERS)
def chapter(request, lab, folder):
    """Each chapter in turn, open as it is stored, in a narrow window."""
    name, cells = f"stored_{request.param}.ipynb", CHAPTERS[request.param].cells
    write_notebook(folder / name, cells)
    resize(lab, 800, TALL)
    read_notebook(lab, name)
    texts = sum(cell.cell_type == "markdown" for cell in cells)
    expect(shown(lab).locator(".jp-MarkdownOutput")).to_have_count(texts)
    yield request.param
    lab.evaluate("() => jupyterapp.shell.currentWidget.dispose()")


def test_no_formula_is_cut_off_in_a_narrow_window(lab, chapter):
    notebook = shown(lab)
    texts = [cell.source for cell in CHAPTERS[chapter].cells if cell.cell_type == "markdown"]
    written = re.findall(r"\$\$(.*?)\$\$", "\n".join(texts), re.DOTALL)
    formulas = notebook.locator(".jp-MarkdownOutput mjx-container[display]")
    expect(formulas).to_have_count(len(written))
    notebook.locator("details").evaluate_all("all => all.forEach(one => { one.open = true; })")
    lab.evaluate("async () => { await document.fonts.ready; }")
    excess = formulas.evaluate_all("all => all.map(f => f.firstChild.offsetWidth - f.clientWidth)")
    assert {formula: pixels for formula, pixels in zip(written, excess) if pixels > 0} == {}


def test_stored_pictures_are_described_and_an_explorer_says_that_it_is_still(lab, chapter):
    notebook = shown(lab)
    pictures = [output for output in outputs(chapter) if "image/png" in output.get("data", {})]
    images = notebook.locator(".jp-OutputArea img")
    expect(images).to_have_count(len(pictures))
    spoken = notebook.locator(".jp-OutputArea").evaluate_all("all => all.map(a => a.innerText)")
    assert all(output.metadata["image/png"]["alt"] in " ".join(spoken) for output in pictures)
    assert not any(STILL in output.data["text/plain"] for output in pictures)
    explorer_cells = sum("explorer" in cell.metadata for cell in CHAPTERS[chapter].cells)
    expect(notebook.get_by_text(STILL)).to_have_count(explorer_cells)
