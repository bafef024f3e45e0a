// The page stops at a prediction that is still open. It goes on again at any section that the
// reader has asked for, and stops at the next one.

const unanswered = new Set();
const askedFor = new Set();

// Gives whether what follows this element must wait.
function holdWithin(parent, waiting) {
  for (const child of parent.children) {
    if (askedFor.has(child)) waiting = false;
    child.classList.toggle("waiting", waiting);
    if (child.matches("section")) waiting = holdWithin(child, waiting);
    else waiting ||= unanswered.has(child);
  }
  return waiting;
}

function holdBack() {
  holdWithin(main, false);
  for (const skip of all(".predict .skip")) skip.hidden = !unanswered.has(skip.closest(".predict"));
  // A subsection's title may give an answer away, so the lists of sections hold it back too.
  for (const link of all(":is(#TOC, .sections) ul ul a", document)) {
    const section = targetOf(link.hash);
    link.parentElement.hidden = section.closest(".waiting") && !section.matches(".exercise");
  }
}

function showEverything() {
  unanswered.clear();
  holdBack();
}

// For this visit, show the section that holds an element, at least as far as that element.
function reach(element) {
  if (!element.closest(".waiting")) return;
  const section = element.closest("main > *");
  askedFor.add(section);
  for (const box of all(".predict", section)) {
    const precedes = element.compareDocumentPosition(box) & Node.DOCUMENT_POSITION_PRECEDING;
    if (precedes && !box.contains(element)) unanswered.delete(box);
  }
  holdBack();
}

// A choice is kept as its words, so that it follows its option to any place in the list.
function prediction(box) {
  const name = `choice ${tidy(box.querySelector("p").textContent)}`;
  const choices = all("li", box).map(item => {
    const choice = button("", () => {
      remember(name, tidy(choice.textContent));
      show(tidy(choice.textContent));
    });
    choice.append(...item.childNodes);
    return item.appendChild(choice);
  });
  const reworded = make("p", {className: "reworded", hidden: true});
  function show(chosen) {
    if (chosen === null) return;
    for (const choice of choices) choice.ariaPressed = tidy(choice.textContent) === chosen;
    reworded.hidden = choices.some(choice => choice.ariaPressed === "true");
    reworded.textContent = reworded.hidden ? "" : `The options have changed. You chose “${chosen}”`;
    unanswered.delete(box);
    holdBack();
  }
  const skip = make("button", {className: "skip", onclick: () => {
    remember("whole chapter", true);
    showEverything();
  }}, "Choose one to go on, or show the whole chapter");
  box.append(reworded, skip);
  box.classList.add("live");
  if (!recall("whole chapter")) unanswered.add(box);
  keepShowing(() => show(recall(name)));
}

addEventListener("keydown", ({key, ctrlKey, metaKey}) => {
  if (key === "f" && (ctrlKey || metaKey)) showEverything();  // the browser's own search
});
