"""The explorers on the built site, on a phone."""

import re

import pytest
from playwright.sync_api import expect

from shiftlib import explorers
from shiftlib.explorers.mechanism import values_of
from tests.visiting import CHAPTER_PAGES, PHONE, turn_to, unfold
from tools.chapters import CHAPTERS, cells


@pytest.mark.parametrize("number", [number for number in CHAPTERS if cells(number, "explorer")])
def test_every_thing_to_try_shows_what_the_notebook_does(visit, number):
    page = unfold(visit(CHAPTER_PAGES[number], PHONE))
    assert {file.name for file in page.files if "frames" in file.parts} == {"0.webp"}
    for place, cell in enumerate(cells(number, "explorer")):
        live, shown = getattr(explorers, cell.metadata.explorer)(), page.locator(".explorer")
        shown, items = shown.nth(place), page.locator(".things-to-try").nth(place).locator("li")
        assert items.count() == len(live.tries) > 0
        for index, (move, _, name) in enumerate(live.tries):
            live.set_up(index)
            items.nth(index).get_by_role("button", name=name).click()
            expect(shown.locator(".sentence")).to_have_text(live.sentence)
            expect(shown.locator(".control")).to_contain_text(live.controls[move].description)
            expect(shown.locator(".control")).to_be_in_viewport()
            values = values_of(live.controls[move])
            for step in (0, len(values) // 3, len(values) - 1):
                live.controls[move].value = values[step]
                if shown.locator("input").count():
                    shown.locator("input").fill(str(step))
                    expect(shown.locator("output")).not_to_be_empty()
                else:
                    shown.locator(".control button").nth(step).click()
                expect(shown.locator(".sentence")).to_have_text(live.sentence)
        live.reset()
        shown.get_by_role("button", name="Reset").click()
        expect(shown.locator(".sentence")).to_have_text(live.sentence)


def test_a_step_changes_the_picture(visit):
    explorer = unfold(visit(CHAPTER_PAGES[3], PHONE)).locator(".explorer")
    before = explorer.locator(".pieces").screenshot()
    for _ in range(9):
        explorer.get_by_label("One step up").click()
    expect(explorer).to_contain_text("1.096")
    expect(explorer.locator("image").first).to_have_attribute("href", re.compile(r"/79\.webp"))
    assert explorer.locator(".pieces").screenshot() != before


def test_the_top_bar_never_covers_the_control(visit):
    page = unfold(visit(CHAPTER_PAGES[3], {"width": 390, "height": 600}))
    explorer = page.locator(".explorer").first
    explorer.evaluate("explorer => explorer.scrollIntoView()")
    for distance in (300, -60):  # Quarto's bar would leave on the way down, and then come back
        page.evaluate("distance => scrollBy(0, distance)", distance)
        page.wait_for_timeout(500)
        bar = page.locator("#quarto-header").bounding_box()
        control = explorer.locator(".control").bounding_box()
        assert explorer.bounding_box()["y"] < 0
        assert control["y"] == pytest.approx(bar["y"] + bar["height"], abs=1)


@pytest.mark.parametrize(("name", "screen"), [(CHAPTER_PAGES[11], PHONE), ("lecture-3.html", None)])
def test_the_game_is_played_from_the_start_and_the_first_choice_stands(visit, name, screen):
    page = visit(name, screen)
    if screen:
        unfold(page)
    else:
        turn_to(page, ".choice")
    live, shown = explorers.make_the_decision(), page.locator(".explorer:has(.choice)")
    sentence, slider = shown.locator(".sentence"), shown.locator("input")
    rules = shown.locator(".choice button")
    expect(rules).to_have_text([label for label, _ in live.controls["rule"].options[1:]])

    slider.fill("5")
    rules.nth(1).click()
    live.main_slider.value = values_of(live.main_slider)[5]
    live.controls["rule"].value = values_of(live.controls["rule"])[2]
    expect(sentence).to_have_text(live.sentence)
    for control in (slider, *rules.all()):
        expect(control).to_be_disabled()

    another = page.get_by_role("button", name=live.tries[0].name)
    another.click()
    rules.first.click()
    outcome = sentence.inner_text()
    another.click()
    expect(sentence).to_have_text(outcome)
    expect(rules.last).to_be_disabled()
    shown.get_by_role("button", name="Reset").click()
    expect(rules.last).to_be_enabled()
