"""What the built site keeps for a student on a phone who comes back the next day."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from shiftlib.exercises import NUMERIC
from tests.visiting import CHAPTER_PAGES, PHONE, unfold, verdict


def stop_at(page, element):
    element.evaluate("element => element.scrollIntoView()")
    page.wait_for_timeout(1000)  # the place is kept once the scrolling has stopped


def the_next_day(page, name):
    """A new tab in the same browser."""
    tab = page.context.new_page()
    tab.goto(urljoin(page.url, name))
    page.close()
    return tab


@pytest.fixture(params=["from disk", "from a server"])
def chapter(request, visit, browser, site):
    """Chapter 3. Some of Quarto's scripts run only on a page that is served."""
    if request.param == "from disk":
        yield visit(CHAPTER_PAGES[3], PHONE)
        return
    files = partial(SimpleHTTPRequestHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with browser.new_context(viewport=PHONE) as context:
            page = context.new_page()
            page.goto(f"http://127.0.0.1:{server.server_port}/{site.name}/{CHAPTER_PAGES[3]}")
            yield page
        server.shutdown()


def test_continue_leads_from_the_start_page_to_the_same_paragraph(chapter):
    page = chapter
    expect(page.locator(".continue")).to_have_count(0)
    page.locator(".skip:visible").click()
    paragraph = "#when-no-prevalence-fits > p >> nth=-1"
    stop_at(page, page.locator(paragraph))

    page = the_next_day(page, "index.html")
    stop_at(page, page.locator("main h2").first)  # passing through does not lose the chapter
    page = the_next_day(page, "index.html")
    expect(page.locator(".continue a")).to_contain_text("When no prevalence fits")
    page.locator(".continue a").click()
    expect(page.locator(paragraph)).to_be_in_viewport()
    expect(page.locator("#when-no-prevalence-fits h2")).not_to_be_in_viewport()

    page = the_next_day(page, CHAPTER_PAGES[3])
    expect(page.locator("main h1")).to_be_in_viewport()
    page.locator(".continue a").click()
    expect(page.locator(paragraph)).to_be_in_viewport()


def test_a_reload_keeps_the_place_and_not_the_link_that_was_followed(visit):
    page = visit(f"{CHAPTER_PAGES[3]}#key-ideas", PHONE)
    page.wait_for_timeout(500)
    stop_at(page, page.locator("#exercise-3-4"))
    page.reload()
    page.wait_for_timeout(500)
    expect(page.locator("#exercise-3-4 h3")).to_be_in_viewport()


def test_answers_ticks_and_the_whole_chapter_are_kept_until_forgotten(chapter):
    page = chapter
    page.locator(".skip:visible").click()
    right = f"{float(NUMERIC['3.1'].answer):.3f}"
    verdict(page.locator("#exercise-3-1 form"), right)
    slip = verdict(page.locator("#exercise-3-2 form"), "-7")
    page.locator("#exercise-3-4").get_by_label("I have finished").check()
    stop_at(page, page.locator("#exercises"))

    page = the_next_day(page, CHAPTER_PAGES[3])
    expect(page.locator("#exercise-3-1 form input")).to_have_value(right)
    expect(page.locator("#exercise-3-2 output")).to_have_text(slip, use_inner_text=True)
    expect(page.locator("#exercise-3-2 output")).to_be_visible()
    expect(page.locator(".sections a.done")).to_contain_text(["3.1", "3.4"])
    expect(page.locator("section.done")).to_have_count(2)

    page = the_next_day(page, "index.html")
    expect(page.locator("#quarto-sidebar a:has(.tally)")).to_contain_text(
        re.compile(r"3\..*✓ 2", re.S)
    )
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Forget").click()
    expect(page.locator(".continue, .tally")).to_have_count(0)
    expect(the_next_day(page, CHAPTER_PAGES[3]).locator("#exercises")).to_be_hidden()


def test_a_chapter_works_where_storage_is_refused(visit):
    page = visit("index.html", PHONE)
    page.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw 0; }})")
    page.goto(urljoin(page.url, CHAPTER_PAGES[3]))
    page.locator(".skip:visible").click()
    assert (
        verdict(page.locator("#exercise-3-1 form"), str(float(NUMERIC["3.1"].answer))) == "Right."
    )


def test_the_sections_are_a_tap_away_from_anywhere(chapter):
    page = chapter
    stop_at(page, page.locator(".predict").first)
    page.get_by_text("Sections", exact=True).click()
    page.locator(".sections").get_by_text("Key ideas").click()
    heading = page.locator("#key-ideas h2")
    expect(heading).to_be_in_viewport()
    heading.click(trial=True, timeout=2000)  # neither the list nor the bar covers it


@pytest.mark.parametrize("number", [6, 7])
def test_a_first_sitting_ends_with_links_to_its_exercises(visit, number):
    page = unfold(visit(CHAPTER_PAGES[number], PHONE))
    link = page.locator("section[id^=sitting-1] p").last.locator("a").first
    name = link.inner_text()
    link.click()
    expect(page.get_by_role("heading", name=f"Exercise {name}:")).to_be_in_viewport()


def test_a_breaks_link_to_an_exercise_keeps_the_later_predictions(visit):
    page = visit(CHAPTER_PAGES[6], PHONE)
    first, later = page.locator(".predict").all()
    first.locator("li button").first.click()
    outcome = later.locator("xpath=following-sibling::p[1]")
    page.locator("section[id^=sitting-1] p").last.locator("a").first.click()
    for _ in ("at once", "after a reload"):
        expect(page.locator("#exercises")).to_be_visible()
        expect(outcome).to_be_hidden()
        page.reload()
    page = the_next_day(page, CHAPTER_PAGES[6])
    expect(page.locator(".skip:visible")).to_have_count(1)
    expect(page.locator("#exercises")).to_be_hidden()


def test_the_browsers_own_search_shows_everything_for_one_visit(visit):
    page = visit(CHAPTER_PAGES[6], PHONE)
    page.keyboard.press("Control+f")
    expect(page.locator("#exercises")).to_be_visible()
    expect(the_next_day(page, CHAPTER_PAGES[6]).locator("#exercises")).to_be_hidden()


def test_two_tabs_keep_and_show_each_others_work(chapter):
    older = unfold(chapter)
    newer = older.context.new_page()
    newer.goto(older.url)
    newer.locator("#exercise-3-4").get_by_label("I have finished").check()
    verdict(newer.locator("#exercise-3-2 form"), "-7")
    older.locator("#exercise-3-3").get_by_label("I have finished").check()
    for tab in (older, newer, the_next_day(older.context.new_page(), older.url)):
        expect(tab.locator("section.done > h3")).to_contain_text(["3.3", "3.4"])
        expect(tab.locator("#exercise-3-2 form input")).to_have_value("-7")


@pytest.mark.parametrize("anchor", ["", "#the-assumption"])
def test_back_and_forward_return_to_the_same_line(chapter, anchor):
    page = the_next_day(unfold(chapter), CHAPTER_PAGES[3] + anchor)
    page.wait_for_timeout(500)
    paragraph = page.locator("#when-no-prevalence-fits > p").last
    stop_at(page, paragraph)
    height = paragraph.bounding_box()["y"]

    def back_at_the_paragraph():
        page.go_back()
        page.wait_for_timeout(500)
        return paragraph.bounding_box()["y"] == pytest.approx(height, abs=2)

    page.get_by_text("Sections", exact=True).click()
    page.locator(".sections").get_by_text("Key ideas").click()
    stop_at(page, page.locator("#exercise-3-4"))
    assert back_at_the_paragraph()
    page.go_forward()
    expect(page.locator("#exercise-3-4 h3")).to_be_in_viewport()
    assert back_at_the_paragraph()
    page.goto(urljoin(page.url, "reference.html"))
    assert back_at_the_paragraph()


def test_a_reload_keeps_this_tabs_place_and_not_anothers(visit):
    page = unfold(visit(CHAPTER_PAGES[3], PHONE))
    other = page.context.new_page()
    other.goto(page.url)
    stop_at(page, page.locator("#exercise-3-4"))
    stop_at(other, other.locator("#in-code"))
    page.reload()
    page.wait_for_timeout(500)
    expect(page.locator("#exercise-3-4 h3")).to_be_in_viewport()


def test_the_game_keeps_each_hospitals_labels_and_choice_until_reset(visit):
    page = unfold(visit(CHAPTER_PAGES[11], PHONE))
    game = page.locator(".explorer:has(.choice)")
    sentence, slider = game.locator(".sentence"), game.locator("input")
    hospitals = page.locator(".explorer:has(.choice) + .things-to-try button")
    opening = sentence.inner_text()
    hospitals.nth(0).click()
    slider.fill("3")
    hospitals.nth(1).click()
    slider.fill("5")
    game.locator(".choice button").nth(1).click()
    outcome = sentence.inner_text()

    page.reload()
    expect(sentence).to_have_text(outcome)
    expect(slider).to_be_disabled()
    hospitals.nth(0).click()
    expect(slider).to_have_value("3")
    expect(slider).to_be_enabled()
    game.get_by_role("button", name="Reset").click()
    page.reload()
    expect(sentence).to_have_text(opening)
    hospitals.nth(1).click()
    expect(slider).to_be_enabled()
