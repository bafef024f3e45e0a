// Where the reader is: a list of the page's sections, and a way back to where they stopped.

const SETTLED = 300;  // milliseconds without scrolling, after which the place is kept
const SLIVER = 20;  // pixels. A paragraph with less than this in view has been read.
const START = "index.html";
const CONTINUE = "#continue";

const barHeight = () => document.querySelector("#quarto-header").offsetHeight;

// A narrow screen has no margin for the list, so it drops from the top bar.
function listSections() {
  const list = document.querySelector("#TOC > ul")?.cloneNode(true);
  if (!list) return;
  for (const link of all("a", list)) {
    link.removeAttribute("id");
    link.removeAttribute("class");
  }
  const menu = make("details", {className: "sections"}, make("summary", {}, "Sections"), list);
  document.querySelector("#quarto-header .quarto-search-button").before(menu);
  addEventListener("click", ({target}) => {
    if (!target.closest(".sections summary")) menu.open = false;
  });
}

const blocks = () => all("main > :not(section), section > :not(section)");
const inView = block => block.getBoundingClientRect().bottom > barHeight() + SLIVER;

// Each entry in a tab's history has a spot of its own, for Back, Forward and a reload.
history.scrollRestoration = "manual";  // the browser's would miss in a page that is partly hidden

function keepSpot() {
  const block = blocks().findIndex(inView), top = blocks()[block]?.getBoundingClientRect().top;
  history.replaceState({block, top}, "");
}

// Gives a function that goes back to this entry's spot, if it has one.
function wayBack() {
  const {block, top} = history.state ?? {}, element = blocks()[block];
  return element && (() => {
    reach(element);
    scrollBy(0, element.getBoundingClientRect().top - top);
  });
}

// A place is a paragraph of a section, and not a distance, so it holds on any screen.
function presentPlace() {
  const block = blocks().find(inView);
  const section = block?.closest("section");
  if (!section) return null;
  const heading = section.firstElementChild.cloneNode(true);
  for (const duplicate of all(".katex-mathml", heading)) duplicate.remove();
  return {
    section: section.id,
    block: [...section.children].indexOf(block),
    words: `${main.querySelector("h1").textContent.trim()}, “${heading.textContent}”`,
  };
}

function keepPlace() {
  const place = presentPlace();
  if (!place) return;
  remember("place", place);
  // A reader passes through the start page on the way to any chapter.
  if (PAGE !== START) remember("last page", PAGE, START);
}

function keptBlock() {
  const place = recall("place"), section = place && targetOf(`#${place.section}`);
  return section?.children[place.block] ?? section;
}

// The start page leads back to the last chapter read, and each chapter to its own place.
function offerToContinue() {
  const page = PAGE === START ? recall("last page") ?? START : PAGE;
  const place = recall("place", page), block = keptBlock();
  if (!place) return;
  const link = make("a", {href: page + CONTINUE}, make("strong", {}, "Continue: "), place.words);
  if (page === PAGE) link.onclick = event => {
    event.preventDefault();
    if (block) goTo(block);
  };
  const offer = make("div", {className: "continue"}, link);
  if (PAGE === START) offer.append(make("button", {className: "forget", onclick: () => {
    if (!confirm("Forget your place and all your answers?")) return;
    forgetEverything();
    location.reload();
  }}, "Forget my place and answers"));
  main.querySelector("header").append(offer);
}

function goTo(element, block = "start") {
  reach(element);
  for (const fold of all("details")) fold.open ||= fold !== element && fold.contains(element);
  element.scrollIntoView({block});
}

function followReader(isChapter) {
  let timer;
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      keepSpot();
      if (isChapter) keepPlace();
    }, SETTLED);
  });
}
