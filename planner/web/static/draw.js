// `draw` makes the page show a state. Nothing else writes to the page. Only parts that are slow to
// build, or that the player fills in, look at the state before.

import { element, listSlides, markSlide } from "../board.js";
import { cellsOf, isDead, isEmpty, isSameShape, lacksVirus, VIRUS } from "./drafts.js";
import { drawBoard } from "./draw-board.js";
import { redone, undone } from "./history.js";
import { subjectsOf } from "./saving.js";
import {
  canBeHelped, frameOf, gameOf, hasBetterHint, isSolving, knownHere, lengthOfSolution, listOf, turnOfSolution,
} from "./state.js";
import {
  captionOf, counted, isOutOfTime, nameOf, optimumOf, rankOf, sentence, starsOf, summaryOf, titleOf,
} from "./words.js";

// Unlike `disabled`, this leaves the keyboard's focus where it is.
function enable(id, isEnabled) {
  element(id).setAttribute("aria-disabled", !isEnabled);
}

function press(id, isPressed) {
  element(id).setAttribute("aria-pressed", Boolean(isPressed));
}

// A screen reader reads a status again whenever it is written.
function write(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

function say(target, message) {
  write(target, sentence(message?.text ?? ""));
  target.classList.toggle("fault", Boolean(message?.isFault));
}

export function draw(state, before) {
  document.body.setAttribute("aria-busy", state.pending > 0);
  if (!state.level) return say(element("caption"), state.message);
  drawFrame(state);
  drawOffer(state);
  drawBoard(state, before);
  if (state.picture !== before.picture) drawPieces(state);
  if (state.story) drawPlay(state, before);
  else drawSetup(state);
  drawCards(state);
  drawFiles(state, before);
  if (state.dialog === "earlier" && before.dialog !== "earlier") drawEarlier(state);
  return drawDialogs(state);
}

// What both modes have.
function drawFrame(state) {
  const { title, view } = gameOf(state);
  const { mode } = state.level;
  const classes = [mode, view, state.solutionSlides && "solution", state.painting && "painting"];
  document.body.className = classes.filter(Boolean).join(" ");
  for (const part of document.querySelectorAll("[data-mode]")) part.hidden = part.dataset.mode !== mode;
  document.title = title ? `The Virus: ${title}` : "The Virus";
  write(element("title"), title);
  say(element("caption"), captionOf(state));
  press("mode-play", mode === "play");
  press("mode-setup", mode === "setup");
  enable("mode-play", !state.picture.problem);
  enable("undo", Boolean(undone(state.level)));
  enable("redo", Boolean(redone(state.level)));
}

// Levels that hold nothing are not worth going back to.
const earlierLevels = (state) => state.earlier.filter((level) => !level.versions.every(({ draft }) => isEmpty(draft)));

// The caption has room for one button. Where Undo stops, it leads to the level that this one replaced.
function drawOffer(state) {
  const isAtBeginning = !undone(state.level) && !state.hint;
  const replaced = isAtBeginning && earlierLevels(state).find((level) => level.name === state.level.replaced);
  const offers = { "better-hint": hasBetterHint(state), "back-to-turn": state.leftGame, "back-to-level": replaced };
  const shown = Object.keys(offers).find((id) => offers[id]);
  for (const id of Object.keys(offers)) element(id).hidden = id !== shown;
  if (state.leftGame) write(element("left-turn"), `turn ${state.leftGame.played}`);
  if (replaced) element("back-to-level").title = `Back to ${titleOf(replaced)}`;
}

// The pieces and arrows beside the board lie as they do on it.
function drawPieces({ picture }) {
  for (const item of picture.box) {
    const button = element("box-" + item.id) ?? newBoxButton(item.id);
    const samples = document.querySelectorAll(`[data-sample="${item.id}"]`);
    for (const holder of [button, ...samples]) holder.innerHTML = item.figure;
  }
  for (const [name, { step, words }] of Object.entries(picture.directions)) {
    element("go-" + name).setAttribute("aria-label", words);
    element("go-" + name).firstElementChild.style.rotate = `${Math.atan2(step[1], step[0])}rad`;
  }
}

function newBoxButton(id) {
  const button = Object.assign(document.createElement("button"), { id: "box-" + id, value: id, title: nameOf(id) });
  return element("box").appendChild(button);
}

function drawPlay(state, before) {
  const { draft, moves } = gameOf(state);
  write(element("turns"), String(moves.length));
  write(element("limit"), draft.max_turns && `/${draft.max_turns}`);
  element("count").classList.toggle("fault", isOutOfTime(state));
  write(element("optimum"), optimumOf(state));
  element("optimum").classList.toggle("solving", isSolving(state, state.picture.start));
  enable("cancel", Object.keys(state.solves).some((position) => isSolving(state, position)));
  enable("restart", moves.length > 0);
  enable("hint", canBeHelped(state));
  enable("solution", canBeHelped(state) || Boolean(state.solutionSlides) || turnOfSolution(state) >= 0);
  press("solution", state.solutionSlides);
  drawSlides(state, before);
  element("transport").hidden = !state.solutionSlides;
  if (state.solutionSlides) drawTransport(state);
}

// Either list marks the move last made.
function drawSlides(state, before) {
  const slides = listOf(state);
  if (slides !== listOf(before)) listSlides(slides);
  if (slides !== listOf(before) || state.story !== before.story) {
    markSlide(slides, state.solutionSlides ? Math.max(0, turnOfSolution(state)) : gameOf(state).moves.length);
  }
  const title = state.solutionSlides ? `A solution in ${counted(lengthOfSolution(state), "turn")}` : "Your moves";
  write(element("sheet-title"), title);
}

function drawTransport(state) {
  const turn = turnOfSolution(state);
  const left = state.solution.moves.length - turn;
  const { upper } = knownHere(state);
  enable("solution-back", turn > 0);
  enable("solution-forward", turn >= 0 && left > 0);
  element("solution-play").setAttribute("aria-label", state.isPlaying ? "Pause" : "Play");
  enable("solution-new", canBeHelped(state) && (turn < 0 || upper < left));
  const shortest = gameOf(state).moves.length + upper;
  write(element("solution-new"), turn < 0 ? "Solve from here" : `Shorter: ${counted(shortest, "turn")}`);
}

function drawSetup(state) {
  const { draft } = gameOf(state);
  const isChosen = cellsOf(draft, state.selected).length > 0;
  enable("turn", isChosen && !isDead(state.selected));
  enable("remove", isChosen);
  enable("take-all-off", !isEmpty(draft));
  press("paint", state.painting);
  for (const item of state.picture.box) {
    press("box-" + item.id, state.held === item.id);
    element("box-" + item.id).classList.toggle("used", isSameShape(cellsOf(draft, item.id), item.cells));
  }
  element("box-" + VIRUS).classList.toggle("missing", lacksVirus(draft));
  // What is being typed, or waits for its turn, is newer than the state.
  const isFieldAhead = document.activeElement === element("max-turns") || state.pending > 0;
  if (!isFieldAhead) element("max-turns").value = state.faultyLimit ?? draft.max_turns;
}

function drawCards(state) {
  const isWon = Boolean(state.story) && frameOf(state).won;
  element("welcome").hidden = !state.isWelcome;
  element("win").hidden = !isWon;
  if (!isWon) return;
  write(element("rank"), sentence(rankOf(state)));
  write(element("stars"), starsOf(state));
  element("confetti").hidden = !starsOf(state);
}

function drawFiles(state, before) {
  enable("show-earlier", earlierLevels(state).length > 0);
  if (element("text").value !== state.text.value) element("text").value = state.text.value;
  const subjects = Object.entries(subjectsOf(state));
  const choiceIn = (each) => JSON.stringify([subjectsOf(each), each.subject]);
  if (before.level && choiceIn(before) === choiceIn(state)) return; // the player may have the list open
  element("subject").replaceChildren(...subjects.map(([name, words]) => new Option(words, name)));
  element("subject").value = state.subject;
}

function drawEarlier(state) {
  const buttons = earlierLevels(state).map((level) => {
    const button = Object.assign(document.createElement("button"), { value: level.name, textContent: titleOf(level) });
    button.append(Object.assign(document.createElement("small"), { textContent: summaryOf(level) }));
    return button;
  });
  element("earlier-levels").replaceChildren(...buttons);
}

// While a dialog is open, messages appear in it.
function drawDialogs(state) {
  for (const dialog of document.querySelectorAll("dialog")) {
    const isWanted = dialog.id === state.dialog;
    if (isWanted && !dialog.open) dialog.showModal();
    if (!isWanted && dialog.open) dialog.close();
    for (const note of dialog.querySelectorAll(".note")) say(note, isWanted ? state.message : null);
  }
}
