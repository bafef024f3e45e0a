// What the browser keeps of a reader's work. Nothing is sent anywhere.

const main = document.querySelector("main");
const all = (selector, within = main) => [...within.querySelectorAll(selector)];
const tidy = text => text.trim().replace(/\s+/g, " ");
const targetOf = hash => {
  const id = decodeURIComponent(hash.slice(1));
  return document.getElementById(id) ?? document.getElementById(RENAMED.get(id));
};

const pageOf = link => link.pathname.split("/").at(-1) || "index.html";
const PAGE = pageOf(location);
const FOLDER = location.pathname.replace(/[^/]*$/, "");
const COURSE = `shiftlib ${FOLDER} `;  // a host may have several

// A private window may refuse storage. The page then works, and forgets.
function recall(name, page = PAGE) {
  try {
    return JSON.parse(localStorage.getItem(`${COURSE}${page} ${name}`));
  } catch {
    return null;
  }
}

function remember(name, value, page = PAGE) {
  try {
    localStorage.setItem(`${COURSE}${page} ${name}`, JSON.stringify(value));
  } catch { /* see above */ }
}

// Show what is kept now, and again whenever another tab may have changed it.
function keepShowing(show) {
  show();
  for (const type of ["storage", "pageshow", "focus"]) addEventListener(type, show);
}

function forgetEverything() {
  for (const key of Object.keys(localStorage)) {
    if (key.startsWith(COURSE)) localStorage.removeItem(key);
  }
}
