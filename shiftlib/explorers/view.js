// An explorer in the browser. anywidget calls `render` for every view, so also after a reload.
// The view only asks. The kernel decides each setting, and answers with the picture that it drew.

function made(tag, parent, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// Requests go one at a time, so that a drag cannot pile them up behind a slow picture.
function requests(model) {
  const queue = [];
  return {
    ask(action, name = null, value = null) {
      const last = queue.at(-1);
      const follows = queue.length > 1 && last.action === action && last.name === name;
      if (follows && action === "move") queue.pop();
      if (follows && action === "step") value += queue.pop().value;
      queue.push({action, name, value, id: Math.random()});
      if (queue.length === 1) model.send(queue[0]);
    },
    noteAnswer() {
      if (queue[0]?.id !== model.get("answered")) return;
      queue.shift();
      if (queue.length) model.send(queue[0]);
    },
    awaits: name => queue.some(request => request.name === name),
  };
}

// Each kind of control fills its row, and returns a function that shows the kernel's state in it.
function slider(row, {name, words}, ask) {
  const label = made("span", row, {textContent: words});
  // Tab goes from box to box, where the up and down arrows move the slider.
  const track = made("input", row, {type: "range", ariaLabel: words, tabIndex: -1});
  const box = made("input", row, {type: "text", ariaLabel: words, autocomplete: "off"});
  let applied = "", typing = false;

  function showApplied() {
    typing = false;
    box.value = applied;
    if (document.activeElement === box) box.select();
  }
  function submit() {
    if (typing) ask("type", name, box.value);
    typing = false;
  }

  track.oninput = () => ask("move", name, track.valueAsNumber);
  track.onkeydown = ({key}) => { if (key.length === 1) box.focus(); };  // a character, or a paste
  // Whatever is typed replaces what the box shows, however the reader came to it.
  box.onfocus = () => box.select();
  box.onmousedown = label.onmousedown = event => {
    event.preventDefault();
    box.focus();
    box.select();
  };
  box.oninput = () => { typing = true; };
  box.onblur = submit;
  box.onkeydown = event => {
    if (event.key === "Enter") {
      submit();
      box.select();
    } else if (event.key === "Escape") {
      showApplied();
    } else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
      event.preventDefault();
      typing = false;
      ask("step", name, event.key === "ArrowUp" ? 1 : -1);
    }
  };

  return ({position, last, text, disabled}) => {
    Object.assign(track, {max: last, value: position, ariaValueText: text, disabled});
    box.disabled = disabled;
    applied = text;
    if (!typing) showApplied();
  };
}

function choice(row, {name, words, options}, ask) {
  Object.assign(row, {role: "group", ariaLabel: words});
  made("span", row, {textContent: words});
  const buttons = options.map((textContent, position) =>
    made("button", row, {textContent, onclick: () => ask("move", name, position)}));
  return ({position, disabled}) => buttons.forEach((button, place) =>
    Object.assign(button, {ariaPressed: String(place === position), disabled}));
}

// To Jupyter a plain key is a command: 0 0 restarts the kernel, and d d deletes the cell.
// Chords still pass, so that a reader can save, or go on with Shift+Enter.
function keepKeys(event) {
  const chord = event.ctrlKey || event.metaKey || (event.shiftKey && event.key === "Enter");
  if (!chord) event.stopPropagation();
}

// The two outputs before ours are the still: a notice, and then a picture. They are found by their
// place, so no front end's class names matter.
function hideStillWhileLive(view) {
  for (let ours = view; ours; ours = ours.parentElement) {
    const picture = ours.previousElementSibling, notice = picture?.previousElementSibling;
    if (!notice?.querySelector(".shiftlib-still") || notice.querySelector("img")) continue;
    const live = !view.matches(".jupyter-widgets-disconnected");
    notice.style.display = picture.style.display = live ? "none" : "";
    return;
  }
}

function render({model, el}) {
  const {ask, noteAnswer, awaits} = requests(model);
  el.classList.add("shiftlib-explorer");
  const panel = made("div", el, {tabIndex: -1, onkeydown: keepKeys});
  const knobs = made("div", panel, {className: "shiftlib-row"});
  const rows = model.get("knobs").map(knob => {
    const kind = knob.options ? choice : slider;
    const row = made("div", knobs, {className: `shiftlib-${kind.name}`});
    return {row, show: kind(row, knob, ask)};
  });
  const buttons = made("div", panel, {className: "shiftlib-row"});
  model.get("set_ups").forEach((textContent, index) =>
    made("button", buttons, {textContent, onclick: () => ask("set up", null, index)}));
  made("button", buttons, {textContent: "Reset", onclick: () => ask("reset")});
  const prompt = made("span", buttons, {role: "status"});
  const picture = made("img", el);
  const caption = made("p", el, {className: "shiftlib-caption"});

  function showPicture() {
    URL.revokeObjectURL(picture.src);
    picture.src = URL.createObjectURL(new Blob([model.get("jpeg")], {type: "image/jpeg"}));
  }
  function showSettings() {
    noteAnswer();
    model.get("knobs").forEach((knob, place) => {
      const {row, show} = rows[place];
      // A control that locks itself would hand the keys back to Jupyter.
      if (knob.disabled && row.contains(document.activeElement)) panel.focus({preventScroll: true});
      row.classList.toggle("shiftlib-move", knob.name === model.get("marked"));
      if (!awaits(knob.name)) show(knob);
    });
    prompt.textContent = model.get("prompt");
    picture.alt = caption.textContent = model.get("sentence");
  }
  model.on("change:jpeg", showPicture);
  model.on("change", showSettings);
  showPicture();
  showSettings();

  // This event means that the kernel has restarted. ipywidgets would add the class by itself, but
  // anywidget removes its listener.
  model.on("comm_live_update", () => el.classList.add("jupyter-widgets-disconnected"));
  // A view changes size when it joins the page, and when it loses its kernel.
  const watcher = new ResizeObserver(() => hideStillWhileLive(el));
  watcher.observe(el);
  return () => {
    watcher.disconnect();
    URL.revokeObjectURL(picture.src);
  };
}

export default {render};
