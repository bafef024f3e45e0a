// Answer boxes, and a tick for each exercise that the reader has finished.

// 0.17, .17, 0,17, 17/100 and 17% are one number, and any dash is a minus.
// Anything else gives NaN.
function numberIn(text) {
  const decimal = String.raw`[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?`;
  const plain = text.trim().replaceAll(",", ".").replace(/[\p{Pd}−]\s*/gu, "-");
  const found = plain.match(new RegExp(`^(${decimal})\\s*(?:/\\s*(${decimal})|(%))?$`, "i"));
  return found ? found[1] / (found[3] ? 100 : found[2] ?? 1) : NaN;
}

function verdictOn(text, rules) {
  const ruleFor = value => Number.isFinite(value)
    ? rules.find(({low = -Infinity, high = Infinity}) => low <= value && value <= high)
    : {message: "Give one number, such as 0.25 or 1/4."};
  // The comma in 1,900 may mark the thousands or the decimals.
  const thousands = ruleFor(numberIn(text.replace(/\b([1-9]\d{0,2}),(?=\d{3}\b)/g, "$1")));
  return thousands.correct ? thousands : ruleFor(numberIn(text));
}

function answerBox(form) {
  const name = form.dataset.exercise;
  const input = make("input", {autocomplete: "off"});
  const verdict = make("output");
  const label = make("label", {}, `Your answer to ${name} `, input);
  form.append(label, make("button", {className: "action"}, "Check"), verdict);

  function judge() {
    const {message, correct} = verdictOn(input.value, JSON.parse(form.dataset.rules));
    Object.assign(verdict, {textContent: message, className: correct ? "right" : "wrong"});
    return correct;
  }
  input.oninput = () => {
    verdict.replaceChildren();
    remember(`answer ${name}`, {text: input.value, checked: false});
  };
  form.onsubmit = event => {
    event.preventDefault();
    if (judge()) setFinished(form.closest(".exercise"), true);
    remember(`answer ${name}`, {text: input.value, checked: true});
    verdict.scrollIntoView({block: "nearest"});
  };

  keepShowing(() => {
    const kept = recall(`answer ${name}`);
    if (!kept) return;
    input.value = kept.text;
    if (kept.checked) judge();
    else verdict.replaceChildren();
  });
}

// A right answer ticks the box. For a proof or a judgement, the reader does.
function finishedBox(exercise) {
  const box = make("input", {type: "checkbox", onchange: () => setFinished(exercise, box.checked)});
  const label = make("label", {className: "finished"}, box, " I have finished this exercise");
  exercise.append(label);
  keepShowing(() => {
    const finished = recall("finished");
    if (finished) showFinished(exercise, finished.includes(exercise.id));
  });
}

function showFinished(exercise, done) {
  exercise.querySelector(".finished input").checked = done;
  const entries = all(`nav a[href$="#${exercise.id}"]`, document);
  for (const element of [exercise, ...entries]) element.classList.toggle("done", done);
}

function setFinished(exercise, done) {
  showFinished(exercise, done);
  const others = (recall("finished") ?? []).filter(id => id !== exercise.id);  // from any tab
  remember("finished", done ? [...others, exercise.id] : others);
  tallyChapters();
}

function tallyChapters() {
  for (const tally of all(".tally", document)) tally.remove();
  for (const link of all("#quarto-sidebar a.sidebar-link[href]", document)) {
    const count = recall("finished", pageOf(link))?.length;
    const title = "Exercises finished";
    if (count) link.append(make("span", {className: "tally", title}, ` ✓ ${count}`));
  }
}
