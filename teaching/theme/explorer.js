// Each frame was drawn by the explorer's own Python code. This only chooses one.
// A track is one control's frames. Track 0 is the main control, and track n is thing to try n.
// In a game, each track also has a choice, and the first one made stands until Reset.

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function button(words, onclick) {
  return make("button", {type: "button", className: "action", onclick}, words);
}

const NEIGHBOURS = 2;  // frames on each side of the present one that load ahead of need

class Explorer {
  constructor(element) {
    Object.assign(this, {element}, JSON.parse(element.dataset.explorer));
    this.task = make("div", {className: "task"});
    this.control = make("div", {className: "control"});
    this.held = make("p", {className: "held"});
    this.buttons = make("div", {className: "set-ups"});
    this.tasks = {};
    this.decided = {};  // in a game, the step and the option of each track that has been played
    const numbers = Object.keys(this.tracks).map(Number).slice(1);
    for (const number of numbers) {
      this.buttons.append(button(this.tracks[number].name, () => this.begin(number)));
    }
    if (numbers.length) this.buttons.append(button("Reset", () => this.reset()));
    element.querySelector(".knobs").append(this.task, this.control, this.held);
    element.append(this.buttons);
    this.setUp(0);
    this.mark(this.track.start);
  }

  get track() {
    return this.tracks[this.number];
  }

  get option() {
    return this.decided[this.number]?.option ?? 0;
  }

  get state() {
    return {number: this.number, step: this.step, decided: this.decided};
  }

  setUp(number) {
    this.number = number;
    const {control, buttons, choice, held} = this.track;
    this.readout = make("output");
    this.options = [];
    const parts = [make("span", {}, control), ...(buttons ? this.toggles() : this.slider())];
    if (choice) parts.push(this.choice());
    this.control.replaceChildren(...parts);
    this.held.textContent = held.length ? `Held fixed. ${held.join(". ")}.` : "";
    this.task.replaceChildren(...this.tasks[number]?.cloneNode(true).childNodes ?? []);
  }

  toggles() {
    this.inputs = this.track.labels.map((label, step) => button(label, () => this.play(step)));
    return this.inputs;
  }

  slider() {
    const {labels, control} = this.track;
    const range = make("input", {
      type: "range", min: 0, max: labels.length - 1, ariaLabel: control,
      oninput: () => this.play(Number(range.value)),
    });
    // A finger cannot land on one step in a hundred.
    const nudge = (sign, ariaLabel, by) => Object.assign(button(sign, () => {
      if (this.step + by in labels) this.play(this.step + by);
    }), {ariaLabel, className: "action nudge"});
    const down = nudge("−", "One step down", -1), up = nudge("+", "One step up", 1);
    this.inputs = [range, down, up];
    return [this.readout, make("span", {className: "track"}, down, range, up)];
  }

  choice() {
    const {control, labels} = this.track.choice;
    this.options = labels.map((label, option) => button(label, () => this.play(this.step, option)));
    const offered = this.options.slice(1);  // option 0 is "not yet"
    return make("span", {className: "choice"}, make("span", {}, control), ...offered);
  }

  mark(step) {
    const {labels, buttons} = this.track;
    this.step = step;
    this.readout.textContent = labels[step];
    if (buttons) this.inputs.forEach((input, n) => input.ariaPressed = n === step);
    else Object.assign(this.inputs[0], {value: step, ariaValueText: labels[step]});
    this.options.forEach((input, n) => input.ariaPressed = n === this.option);
    for (const input of [...this.inputs, ...this.options]) input.disabled = this.option > 0;
  }

  show({number, step, decided}) {
    this.decided = decided;
    if (number !== this.number) this.setUp(number);
    this.mark(decided[number]?.step ?? step);
    const frames = this.track.frames.map(options => this.frames[options[this.option]]);
    const frame = frames[this.step];
    const wide = this.element.querySelector(".wide"), pieces = this.element.querySelector(".pieces");
    this.element.querySelector(".sentence").textContent = frame.sentence;
    wide.alt = pieces.ariaLabel = frame.sentence;
    // The old frame stays until the new one is ready, and its neighbours load meanwhile.
    const layout = pieces.offsetParent ? "narrow" : "wide";
    const load = other => make("img", {src: other[layout]});
    const wanted = this.wanted = load(frame);
    const first = Math.max(0, this.step - NEIGHBOURS);
    this.neighbours = frames.slice(first, this.step + NEIGHBOURS + 1).map(load);
    wanted.decode().catch(() => {}).then(() => {
      if (wanted !== this.wanted) return;
      wide.src = frame.wide;
      for (const image of pieces.querySelectorAll("image")) image.href.baseVal = frame.narrow;
    });
  }

  // The reader's own move, which a deck passes on to its other windows.
  move(changes) {
    this.show({...this.state, ...changes});
    this.element.dispatchEvent(new CustomEvent("moved", {bubbles: true, detail: this}));
  }

  play(step, option = 0) {
    const played = this.track.choice && {[this.number]: {step, option}};
    this.move({step, decided: {...this.decided, ...played}});
  }

  begin(number) {
    this.move({number, step: this.tracks[number].start});
    if (window.Reveal) return;
    this.inputs[0].focus({preventScroll: true});
    this.element.scrollIntoView();
  }

  reset() {
    this.decided = {};
    this.begin(0);
  }

  // Give each item of the list that follows the explorer its own button.
  adopt(list) {
    [...list.children].forEach((item, index) => {
      this.tasks[index + 1] = item.cloneNode(true);
      item.append(" ", this.buttons.firstChild);
    });
  }
}

const explorers = [...document.querySelectorAll(".explorer")].map(element => new Explorer(element));
