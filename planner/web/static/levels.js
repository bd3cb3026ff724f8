// Where levels come from: the census, files and pasted text.

import { element } from "../board.js";
import { ask } from "./server.js";
import { knownAtStart, NO_TEXT, set, state } from "./state.js";
import { begin, viewFor } from "./steps.js";
import { counted } from "./words.js";

export const FIRST_CHALLENGE = 6; // turns
const GROWTH = 1.2; // from one challenge's turns to the next one's

const open = (level, title) => begin({ ...level, view: viewFor(level), title });

export async function challenge(turns) {
  await open(await ask("challenge", { turns }), `A challenge of ${counted(turns, "turn")}`);
}

// After a win, when the upper bound is known.
export function nextChallenge() {
  const turns = Math.floor(knownAtStart(state).upper * GROWTH) + 1;
  return challenge(Math.min(turns, Number(element("depth").max)));
}

export async function openFile(file) {
  await open(await levelIn(file, file.name), file.name);
}

export async function openText(text) {
  await open(await levelInText(text), "");
  if (state.text.value === text) set({ text: NO_TEXT }); // unless more has been typed since
}

export const levelInText = (text) => levelIn(new Blob([text]), "this text");

function levelIn(blob, name) {
  return ask("open", blob).catch((error) => {
    throw new Error(`${name} did not open: ${error.message}`);
  });
}
