// Carry over what earlier versions of the site stored.

// A reader's place and a lecturer's link name a section by its anchor. These have moved since 0.3.
const RENAMED = new Map([
  ["for-any-kind-of-covariate-optional", "for-any-kind-of-covariate"],
  ["what-the-bound-is-not", "the-bound-is-not-an-estimate"],
  ["how-to-report", "the-packages-report"],
  ["guess-and-improve-em-optional", "guess-and-improve-em"],
  ["when-the-probabilities-are-wrong-optional", "when-the-probabilities-are-wrong"],
  ["four-traps", "rows-that-get-no-label"],
  ["labels-for-flagged-rows-only", "rows-that-get-no-label"],
  ["testing-each-assumption-optional", "testing-each-assumption"],
  ["how-much-does-that-save", "label-where-they-disagree"],
  ["back-to-the-hospital", "moving-the-threshold"],
  ["a-threshold-on-a-probability", "a-threshold-on-a-score"],
  ["what-is-already-settled", "the-game"],
  ["settings", "your-settings"],
  ["reading-the-report", "a-worked-example"],
  ["filling-in-a-list", "run-label-and-run-again"],
]);

// Versions 0.2 and 0.3 kept an option's number, under the text of the whole question. That text
// has the question on its first line, and then the options in the order of that time.
function upgradePredictions() {
  // What comes before the page's name, and after it. A later version's choice wins.
  for (const [before, after] of [[FOLDER, " \n"], [COURSE, " prediction \n"]]) {
    for (const key of Object.keys(localStorage)) {
      const [page] = key.slice(before.length).split(/[ /]/);
      const start = before + page + after;
      if (!key.startsWith(start)) continue;
      const [question, ...options] = key.slice(start.length).split("\n").map(tidy).filter(Boolean);
      remember(`choice ${question}`, options[localStorage[key]] ?? null, page);
      localStorage.removeItem(key);
    }
  }
}

function upgrade() {
  try {
    upgradePredictions();
  } catch { /* storage is refused */ }
}
