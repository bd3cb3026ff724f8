"use strict";
// The page's state, which the address holds, and what both modes need. Each mode is an object
// with enter(), press(event), key(event) and refresh().

const modes = {};
let state = null; // draft, title, mode, view, moves, and turn: how many of the moves are played
let picture = null; // from the server: figure, problem, marks, box, directions
let selected = null; // a molecule's id
let queue = Promise.resolve();

async function ask(path, body) {
  const json = !(body instanceof Blob);
  const response = await fetch("api/" + path, body === undefined ? {} : {
    method: "POST",
    headers: { "Content-Type": json ? "application/json" : "application/octet-stream" },
    body: json ? JSON.stringify(body) : body,
  }).catch(() => { throw new Error("virus-planner play is no longer running"); });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

// One thing at a time, so that quick moves are judged in order.
function act(work) {
  const last = queue.then(work).catch((error) => tell(error.message, true));
  document.body.ariaBusy = true;
  last.then(() => { document.body.ariaBusy = queue !== last; });
  return (queue = last);
}

function onClick(id, work) {
  element(id).addEventListener("click", () => act(work));
}

const sentence = (text) => text && text[0].toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");
const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

function tell(text, isFault = false) {
  element("caption").textContent = sentence(text);
  element("caption").classList.toggle("fault", isFault);
}

function select(id) {
  selected = id;
  for (const group of moleculeGroups()) group.classList.toggle("selected", idOf(group) === id);
  modes[state.mode].refresh();
}

const idOf = (group) => group.id.replace("molecule-", "");

function remember() {
  history.replaceState(null, "", "#" + encodeURIComponent(JSON.stringify(state)));
}

async function redraw() {
  picture = await ask("picture", { draft: state.draft, view: state.view });
  if (picture.problem) state.mode = "setup";
  element("board").innerHTML = picture.figure; // drawn by the library, from numbers alone
  element("board").firstElementChild.setAttribute("role", "group");
  for (const group of moleculeGroups()) {
    group.setAttribute("tabindex", 0);
    group.setAttribute("aria-label", idOf(group) === "0" ? "The Virus" : "Piece " + idOf(group));
    group.addEventListener("focus", () => select(idOf(group)));
  }
  document.body.className = `${state.mode} ${state.view}`;
  document.title = element("title").textContent = "The Virus" + (state.title ? ": " + state.title : "");
  for (const name of ["setup", "play"]) element(name).hidden = state.mode !== name;
  for (const [key, name] of CHOICES) element(`${key}-${name}`).ariaPressed = state[key] === name;
  element("mode-play").disabled = Boolean(picture.problem);
  await modes[state.mode].enter();
  select(selected);
  remember();
}

function begin(draft, title, mode = "play") {
  modes.play.forget();
  state = { draft, title, mode, view: state ? state.view : "tray", moves: [], turn: 0 };
  selected = "0";
  return redraw();
}

// The pointer, in the figure's coordinates.
function pointOf(event) {
  const matrix = document.querySelector("#board svg").getScreenCTM().inverse();
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(matrix);
}

function follow(move, release) {
  const ended = new AbortController();
  const options = { signal: ended.signal };
  document.addEventListener("pointermove", move, options);
  document.addEventListener("pointerup", (event) => { ended.abort(); release(event); }, options);
  document.addEventListener("pointercancel", () => { ended.abort(); release(null); }, options);
}

async function openAddress() {
  if (location.hash.length > 1) {
    try {
      const held = JSON.parse(decodeURIComponent(location.hash.slice(1)));
      modes.play.forget();
      state = { title: "", view: "tray", moves: [], turn: 0, ...held };
      if (state.mode !== "setup") state.mode = "play";
      selected = "0";
      return await redraw();
    } catch (error) {
      state = null;
      await begin({ molecules: [], dead: [] }, "", "setup");
      return tell("this address does not hold a level: " + error.message, true);
    }
  }
  const { draft, title } = await ask("first");
  return begin(draft, title);
}

const CHOICES = [["mode", "setup"], ["mode", "play"], ["view", "tray"], ["view", "diamond"]];
const ARROW_KEYS = { ArrowLeft: "LEFT", ArrowUp: "UP", ArrowRight: "RIGHT", ArrowDown: "DOWN" };

for (const [key, name] of CHOICES) {
  onClick(`${key}-${name}`, () => {
    if (key === "mode") modes.play.pause();
    state[key] = name;
    return redraw();
  });
}
element("board").addEventListener("pointerdown", (event) => modes[state.mode].press(event));
document.addEventListener("keydown", (event) => {
  if (!state || event.altKey || event.target.closest("input, textarea, select")) return;
  let key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.ctrlKey || event.metaKey) key = { z: event.shiftKey ? "y" : "u", y: "y" }[key];
  const work = /^\d$/.test(key) ? () => element("molecule-" + key) && select(key) : modes[state.mode].key(key);
  if (!work) return;
  event.preventDefault();
  act(work);
});
window.addEventListener("hashchange", () => act(openAddress));
window.addEventListener("DOMContentLoaded", () => act(openAddress));
