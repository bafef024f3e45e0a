// Quarto draws the search box. This replaces how it finds and marks a match, so that both go by
// the words alone: a keyboard's quotes and dashes are not the ones that are printed.

const wordsOf = text => text.match(/\d+\.\d+|[\p{L}\p{N}]+/gu) ?? [];
// A number is one word, and 1.5 is not found in 11.5.
const patternOf = word => word.replace(".", "\\.").replace(/^(?=\d)/, String.raw`(?<![\d.])`);
const phraseOf = words => new RegExp(words.map(patternOf).join(String.raw`[^\p{L}\p{N}]+`), "giu");
const SHORTEST_WORD = 4;  // letters. Marking every "of" and "the" would show nothing.

// Quarto fetches its index, which a browser forbids to a page on disk. A script is allowed.
let searchIndex;
window.readSearchData = () => searchIndex ??= new Promise(done => {
  document.head.append(make("script", {src: "search-index.js", onload: () => done(searchEntries)}));
});

// The phrase, then its words in any order, then a near spelling. For each of these the course comes
// before the teachers' pages, and a heading before the text.
window.fuseSearch = (query, entries, options) => {
  const words = wordsOf(query), phrase = phraseOf(words);
  if (!words.length) return [];
  const has = (text, pattern) => text.search(pattern) >= 0;
  const heading = entry => entry.section || entry.title;
  const hasEach = text => words.every(word => has(text, phraseOf([word])));
  const ranked = test => [false, true].flatMap(forTeachers => {
    const among = entries.filter(entry => entry.forTeachers === forTeachers);
    const anywhere = among.filter(entry => test(`${heading(entry)} ${entry.text}`));
    return [...anywhere.filter(entry => test(heading(entry))), ...anywhere];
  });
  let found = [...new Set([...ranked(text => has(text, phrase)), ...ranked(hasEach)])];
  if (!found.length) {
    found = new Fuse(entries, kFuseIndexOptions).search(query).map(({item}) => item);
    found.sort((one, other) => one.forTeachers - other.forTeachers);
  }
  return found.slice(0, options.limit).map(entry => ({
    ...entry,
    href: entry.href.replace("#", `?q=${encodeURIComponent(query)}#`),
    text: highlightMatch(entry.text.match(phrase)?.[0] ?? words[0], entry.text),
  }));
};

// Quarto would mark the matches before the formulas are set, and so break their LaTeX.
window.highlight = () => {};

// A match may run through several text nodes, as when one of its words is in italics.
function markAll(pattern, scope) {
  const nodes = [], walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
  let text = "";
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node.parentElement.closest(".katex-mathml, .continue, .exercise details, style")) continue;
    nodes.push({node, offset: text.length});
    text += node.data;
  }
  for (const match of [...text.matchAll(pattern)].reverse()) {  // so that the offsets stay true
    for (const {node, offset} of nodes) {
      const start = Math.max(0, match.index - offset);
      const end = Math.min(node.length, match.index + match[0].length - offset);
      if (start >= end) continue;
      const range = new Range();
      range.setStart(node, start);
      range.setEnd(node, end);
      range.surroundContents(make("mark"));
    }
  }
  return all("mark", scope);
}

// Mark a search's matches, and give the one to land on. It is in a fold only if it must be, and
// never in a hint or a solution.
function landingOf(query, scope) {
  const words = wordsOf(query), inSight = mark => !mark.closest("details");
  const phrases = words.length ? markAll(phraseOf(words), scope) : [];
  if (phrases.length) return phrases.find(inSight) ?? phrases[0];
  const long = words.filter(word => word.length >= SHORTEST_WORD);
  const anyOfThem = new RegExp(long.map(patternOf).join("|"), "giu");
  return long.length ? markAll(anyOfThem, scope).find(inSight) : undefined;
}
