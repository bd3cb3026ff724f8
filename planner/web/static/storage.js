// Where the state outlives the page. The address holds the present game, for a bookmark. The tab's
// session storage holds the history and the answers, for a reload.

import { EMPTY_DRAFT, isEmpty, VIRUS } from "./drafts.js";
import { packed, recorded, turnByTurn, unpacked } from "./history.js";
import { ask } from "./server.js";
import { commit, gameOf, set, state } from "./state.js";
import { newGame, newLevelName } from "./steps.js";
import { sentence } from "./words.js";

const ADDRESS_VERSION = 1;
const SESSION_KEY = "virus-planner-session-1";
const BAD_REQUEST = 400;

class FaultyAddress extends Error {}

// After a faulty address, nothing is written until the player acts: they may want to mend it.
let unwritten = null;

export function store(after, before) {
  const hasChanged = (part) => after[part] !== before[part];
  if (!after.history || after.history === unwritten) return;
  if (hasChanged("history")) writeAddress(gameOf(after));
  if (["history", "answers", "solution", "stopped"].some(hasChanged)) writeSession(after);
}

// Each new level is an entry of the browser's history, so that Back returns to the one before.
function writeAddress({ level, draft, title, mode, view, moves, helped }) {
  const held = { version: ADDRESS_VERSION, draft, title, mode, view, moves, turn: moves.length, helped };
  const isNewLevel = history.state && history.state.level !== level;
  const address = "#" + encodeURIComponent(JSON.stringify(held));
  try {
    history[isNewLevel ? "pushState" : "replaceState"]({ level }, "", address);
  } catch {
    // Browsers allow only so many a minute. The session has the game, and the next move catches up.
  }
}

function writeSession({ history, answers, solution, stopped }) {
  const session = { address: location.hash, history: packed(history), answers, solution, stopped };
  try {
    sessionStorage.setItem(SESSION_KEY, JSON.stringify(session));
  } catch {
    // It is full, or not allowed. The older half of the history then lasts only until a reload.
    const dropped = Math.ceil(history.at / 2);
    const newer = { games: history.games.slice(dropped), at: history.at - dropped };
    if (dropped) writeSession({ history: newer, answers, solution, stopped });
  }
}

function readSession() {
  try {
    const { history, ...rest } = JSON.parse(sessionStorage.getItem(SESSION_KEY));
    return { history: unpacked(history), ...rest };
  } catch {
    return null;
  }
}

export async function load() {
  const { address, ...session } = readSession() ?? {};
  if (address && address === location.hash) return commit(session);
  if (location.hash.length > 1) return openAddress(session);
  return openFirstLevel(session);
}

// The level of the command line, or an empty board.
async function openFirstLevel(session, toState = {}) {
  const first = await ask("first");
  const game = newGame("Open", { ...first, mode: isEmpty(first.draft) ? "setup" : "play" });
  const history = recorded(session.history, game);
  if (toState.message) unwritten = history;
  await commit({ ...session, history, isWelcome: isEmpty(first.draft), ...toState });
}

// Also after Back and Forward. What the tab held until now stays in the undo history.
export async function openAddress(session = {}) {
  if (location.hash.length <= 1) return openFirstLevel({ history: state.history });
  try {
    return await openGame(fieldsOfAddress(), session);
  } catch (error) {
    const isFaultOfAddress = error instanceof FaultyAddress || error.status === BAD_REQUEST;
    if (!isFaultOfAddress) throw error;
    return reportFaultyAddress(error, session);
  }
}

// `turn` of the moves are played, and Redo has the others.
async function openGame({ moves, turn, ...fields }, session) {
  const { refusal } = moves.length ? await ask("story", { draft: fields.draft, view: fields.view, moves }) : {};
  const legalMoves = refusal ? [] : moves;
  const level = history.state?.level ?? newLevelName();
  const games = turnByTurn({ ...fields, level, moves: legalMoves, step: "going to this level" });
  const all = recorded(session.history ?? state.history, ...games);
  const opened = { ...all, at: all.at - Math.max(0, legalMoves.length - turn) };
  const message = refusal && { text: "the moves of this address are left out. " + sentence(refusal), isFault: true };
  if (refusal) unwritten = opened;
  history.replaceState({ level }, "");
  await commit({ ...session, history: opened, selected: VIRUS, dialog: null, message });
}

async function reportFaultyAddress(error, session) {
  const message = { text: "this address does not hold a level: " + error.message, isFault: true };
  history.replaceState({ level: "faulty" }, "");
  if (state.history) return set({ message });
  if (!session.history) return openFirstLevel(session, { message });
  unwritten = session.history;
  return commit({ ...session, message });
}

// An address without a version is of version 1.
function fieldsOfAddress() {
  const { version = 1, draft, title = "", mode, view = "tray", moves = [], turn, helped } = decodedAddress();
  if (version !== ADDRESS_VERSION) {
    throw new FaultyAddress(`its version is ${version}, and this release reads version ${ADDRESS_VERSION}`);
  }
  if (!(draft instanceof Object) || !Array.isArray(moves)) throw new FaultyAddress("it needs a draft and a list of moves");
  return {
    title: String(title).split(/[\\/]/).at(-1), // 0.2.0 wrote a file's whole path
    draft: { ...EMPTY_DRAFT, ...draft },
    mode: mode === "setup" ? "setup" : "play",
    view,
    moves,
    turn: Math.max(0, Math.trunc(turn) || 0),
    helped: Array.isArray(helped) ? helped : [],
  };
}

function decodedAddress() {
  try {
    return { ...JSON.parse(decodeURIComponent(location.hash.slice(1))) };
  } catch {
    throw new FaultyAddress("it has been cut short or changed");
  }
}
