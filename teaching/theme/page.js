// Fit a page to its screen, set its parts going, and take the reader to what they came for.

// A table that is too wide, or that fits only by squeezing its sentences, becomes a card a row.
const SQUEEZED = {lines: 5, width: 250};  // more lines than this, in fewer pixels than this

function isSqueezed(cell) {
  const text = new Range();
  text.selectNodeContents(cell);
  const lines = text.getBoundingClientRect().height / parseFloat(getComputedStyle(cell).lineHeight);
  return lines > SQUEEZED.lines && cell.offsetWidth < SQUEEZED.width;
}

function fitTables() {
  for (const table of all("table.table:has(thead), table.dataframe")) {
    const names = table.tHead.rows[0].cells;
    for (const row of table.tBodies[0]?.rows ?? []) {
      for (const cell of all(":scope > td:not(:first-child):not(:has(> .column))", row)) {
        const name = names[cell.cellIndex]?.cloneNode(true).childNodes ?? [];
        const value = make("span", {}, ...cell.childNodes);
        cell.append(make("span", {className: "column"}, ...name), value);
      }
    }
    table.classList.remove("cards");
    const tooWide = table.offsetWidth > table.parentElement.clientWidth;
    table.classList.toggle("cards", tooWide || all("td", table).some(isSqueezed));
  }
}

// A formula with no place to break shrinks.
function fitFormulas() {
  for (const formula of all(".math")) formula.style.fontSize = "";
  for (const formula of all(".formulas > .math, .step > .math")) {
    const widest = Math.max(...all(".base", formula).map(part => part.offsetWidth));
    const room = formula.parentElement.clientWidth - 4;
    if (widest > room && room > 0) formula.style.fontSize = `${room / widest}em`;
  }
}

// Output that is a little too wide shrinks, so that its columns stay in line. Wider output wraps.
function fitOutputs() {
  const SMALLEST = 0.8;  // of the usual size, which on a phone is still 10 pixels
  for (const code of all("pre.output code")) {
    code.style.cssText = "white-space: pre";
    const scale = (code.parentElement.clientWidth - 16) / code.offsetWidth;
    code.style.cssText = SMALLEST <= scale && scale < 1 ? `font-size: ${scale}em` : "";
  }
}

function fit() {
  fitTables();
  fitFormulas();
  fitOutputs();
}

function tidyLines() {
  for (const line of all("code.sourceCode > span")) {
    line.style.setProperty("--indent", `${line.textContent.match(/^ */)[0].length}ch`);
  }
  for (const formula of all(".math")) {  // a full stop must not start the next line
    const after = formula.nextSibling;
    if (!/^[.,]/.test(after?.data ?? "")) continue;
    after.splitText(1);
    all(".base", formula).at(-1)?.append(after);
  }
}

function keepFitting() {
  let fitted;
  new ResizeObserver(() => {
    document.documentElement.style.setProperty("--bar", `${barHeight()}px`);
    const shown = `${main.clientWidth} ${all(".waiting, details[open]").length}`;
    if (shown !== fitted) requestAnimationFrame(fit);
    fitted = shown;
  }).observe(main);
  document.fonts.addEventListener("loadingdone", fit);
}

// Gives a function that goes to where the reader was, to a search's match, or to an anchor.
function arrival() {
  const back = wayBack();
  if (back) return back;
  const target = targetOf(location.hash);
  const match = kQuery && landingOf(kQuery, target ?? main);
  if (match) return () => goTo(match, "center");
  const destination = location.hash === CONTINUE ? keptBlock() : target;
  return () => destination && goTo(destination);
}

addEventListener("DOMContentLoaded", () => {
  document.querySelector(".sidebar-title a").href = START;  // on disk, "./" lists files
  for (const explorer of explorers) {
    const list = explorer.element.nextElementSibling?.querySelector(":scope.things-to-try > ol");
    if (list) explorer.adopt(list);
    if (explorer.track.choice) keepGame(explorer);
  }
  upgrade();
  main.append(...all(".onward"));  // out of the last section
  tidyLines();
  listSections();
  all("section.exercise").forEach(finishedBox);
  all("form.answer").forEach(answerBox);
  keepShowing(tallyChapters);
  all(".predict").forEach(prediction);
  holdBack();
  keepFitting();
  const isChapter = document.body.matches(".chapter");
  if (isChapter) offerToContinue();

  const arrive = arrival();
  arrive();
  // The browser scrolls to an anchor late, and the page is still settling until its fonts are in.
  addEventListener("load", () => document.fonts.ready.then(() => setTimeout(() => {
    arrive();
    followReader(isChapter);
  })));
});

addEventListener("click", ({target}) => {
  const link = target.closest("a[href]");
  if (!link) return;
  keepSpot();
  const destination = link.hash && pageOf(link) === PAGE && targetOf(link.hash);
  if (destination) reach(destination);  // it may lie past an open prediction
}, true);
addEventListener("hashchange", event => {
  event.stopImmediatePropagation();  // Quarto would scroll again, by the height of the top bar
  const target = targetOf(location.hash), back = wayBack();
  if (back) back();
  else if (target) goTo(target);
});
