"""The built decks: on the site, as one file, and on paper."""

import re
import shutil
import unicodedata

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from shiftlib import explorers
from teaching import slides
from tests.teaching.votes import votes_in
from tests.visiting import DECKS, UNRENDERED, current, longest_note, squeezed, text_in, turn_to

OVERFLOWING = """async () => {
  const found = [];
  for (const slide of Reveal.getSlides()) {
    const {h, v} = Reveal.getIndices(slide);
    Reveal.slide(h, v, 99);
    await Promise.all([...slide.querySelectorAll('img')].map(image => image.decode()));
    if (slide.scrollHeight > 720 || slide.scrollWidth > 1280) found.push(slide.id);
    const credit = slide.querySelector('.credit');  // it sits at the foot, whatever is above it
    if (credit && credit.parentElement.offsetTop > credit.offsetTop + 25) found.push(slide.id);
  }
  return found;
}"""


@pytest.mark.parametrize("name", DECKS)
def test_no_slide_overflows(visit, name):
    page = visit(name)
    assert page.evaluate("Reveal.getTotalSlides()") > 15
    assert page.evaluate(OVERFLOWING) == []


SLIDE = "lecture-1.html#/not-every-target-is-a-mixture"


def test_the_speaker_and_the_projector_move_each_others_slider(visit):
    projector = visit(SLIDE)
    current(projector).locator("input").fill("60")
    current(projector).locator("h2").click()
    with projector.expect_popup() as popup:
        projector.keyboard.press("s")
    speaker = current(popup.value.frame_locator("#current-slide iframe"))
    expect(speaker.locator("output")).to_have_text("60", timeout=30_000)
    speaker.locator("input").fill("79")
    expect(current(projector)).to_contain_text("1.096")
    expect(current(projector).locator("img")).to_have_attribute("src", re.compile(r"/79\.webp"))
    current(projector).locator("input").fill("40")
    expect(speaker.locator("output")).to_have_text("40")

    projector.reload()
    expect(current(projector).locator("output")).to_have_text("40")
    speaker.locator("input").fill("79")
    expect(current(projector)).to_contain_text("1.096")
    current(projector).locator("input").fill("50")
    expect(speaker.locator("output")).to_have_text("50")
    speaker.locator("input").press("PageDown")
    expect(current(projector)).to_contain_text("The fitted prevalence")


def test_tab_reaches_only_the_slider_in_view(visit):
    page = visit(SLIDE)
    focused = "document.activeElement.closest('.explorer')?.closest('section').id"
    for expected in ({SLIDE.partition("/")[2]}, set()):
        reached = set()
        for _ in range(12):
            page.keyboard.press("Tab")
            reached.add(page.evaluate(focused))
        assert reached - {None} == expected
        page.evaluate("Reveal.next()")


@pytest.mark.parametrize(("key", "words"), [("PageDown", "The fitted"), ("PageUp", "the bands")])
def test_a_clicker_turns_the_slide_while_a_slider_has_the_focus(visit, key, words):
    page = visit(SLIDE)
    readout = page.locator(f"#{SLIDE.partition('/')[2]} output")
    current(page).locator("input").press("ArrowRight")
    page.keyboard.press(key)
    expect(current(page)).to_contain_text(words)
    expect(readout).to_have_text("71")


@pytest.mark.parametrize("name", slides.templates())
def test_a_deck_works_alone_in_a_platforms_frame_and_has_no_notes(visit, site, tmp_path, name):
    alone = shutil.copy(site / "downloads" / f"{name}.html", tmp_path / "upload.html")
    page = visit("upload.html", folder=tmp_path)
    assert page.evaluate(UNRENDERED) == [] and page.locator(".katex").count()
    assert page.evaluate(OVERFLOWING) == []
    assert page.evaluate(
        "[...document.fonts].some(f => /KaTeX/.test(f.family) && f.status == 'loaded')"
    )
    assert longest_note(name) in " ".join((site / f"{name}.html").read_text("utf-8").split())
    assert longest_note(name) not in " ".join(alone.read_text("utf-8").split())

    frame = '<iframe src="upload.html" sandbox="allow-scripts" width=1000 height=600>'
    (tmp_path / "platform.html").write_text(frame)
    (deck,) = visit("platform.html", folder=tmp_path).main_frame.child_frames
    deck.wait_for_function("Reveal.isReady()")
    turn_to(deck, ".explorer")
    image = current(deck).locator("img")
    opening = image.get_attribute("src")
    current(deck).locator("input").press("Home")
    current(deck).locator("input").press("ArrowRight")
    expect(image).not_to_have_attribute("src", opening)
    assert image.evaluate("async image => (await image.decode(), image.naturalWidth)") > 1000


@pytest.mark.parametrize("name", slides.templates())
def test_the_pdf_for_afterwards_has_every_slide_and_no_notes_or_latex(site, name):
    text = text_in(site / "downloads" / f"{name}-with-answers.pdf")
    titles = re.findall(r"(?m)^## ([a-zA-Z ,]+)", slides.templates()[name])
    assert [title for title in titles if squeezed(title) not in text] == []
    assert squeezed(longest_note(name)) not in text
    assert re.findall(r".{0,20}[$\\].{0,20}", text) == []


def longest_phrase(markdown):
    """Its longest run of plain words, which typesetting leaves alone."""
    return squeezed(max(re.findall(r"[a-zA-Z ,]*", markdown), key=len))


def decimals_in(text):
    return [float(number) for number in re.findall(r"\d+\.\d+", text)]


@pytest.mark.parametrize("name", slides.templates())
def test_a_handout_has_every_vote_and_nothing_that_answers_one(site, name, tmp_path):
    path = site / "downloads" / f"{name}.pdf"
    handout, whole = (  # with each formula's italic letters as plain ones
        unicodedata.normalize("NFKC", text_in(pdf))
        for pdf in (path, path.with_stem(f"{name}-with-answers"))
    )
    figures = decimals_in("\n".join(page.extract_text() for page in PdfReader(path).pages))
    votes = votes_in(name, tmp_path)
    assert handout.count("Myvote") == len(votes)
    assert squeezed(longest_note(name)) not in handout
    for vote in votes:
        assert all(longest_phrase(option) in handout for option in vote.options)
        for telling in filter(None, map(longest_phrase, [vote.answer, vote.explanation])):
            assert telling in whole and telling not in handout
        revealed = set(decimals_in(vote.answer)) - set(decimals_in(vote.question))
        assert revealed.isdisjoint(figures), vote.answer
        if re.fullmatch(r"[\d.]+", right := vote.options[vote.right]):
            assert figures.count(float(right)) == 1  # as an option, and on no other slide


def test_a_button_says_what_it_sets_up(visit):
    page = visit("lecture-1.html")
    names = [thing.name for thing in explorers.possible_worlds().tries[:2]]
    expect(page.locator(".set-ups").first.locator("button")).to_have_text([*names, "Reset"])
