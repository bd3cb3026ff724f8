// Where levels come from: the census, files and pasted text.

import { element } from "../board.js";
import { ask } from "./server.js";
import { knownAtStart, NO_TEXT, state } from "./state.js";
import { begin } from "./steps.js";
import { counted } from "./words.js";

export const FIRST_CHALLENGE = 6; // turns
const GROWTH = 1.2; // from one challenge's turns to the next one's

export async function challenge(turns) {
  const level = await ask("challenge", { turns });
  await begin("New challenge", { ...level, title: `A challenge of ${counted(turns, "turn")}` });
}

// After a win, when the upper bound is known.
export function nextChallenge() {
  const turns = Math.floor(knownAtStart(state).upper * GROWTH) + 1;
  return challenge(Math.min(turns, Number(element("depth").max)));
}

export async function openFile(file) {
  await begin("Open", { ...(await levelIn(file, file.name)), title: file.name });
}

export async function openText() {
  await begin("Open", await levelInText(), { text: NO_TEXT });
}

export const levelInText = () => levelIn(new Blob([state.text.value]), "this text");

function levelIn(blob, name) {
  return ask("open", blob).catch((error) => {
    throw new Error(`${name} did not open: ${error.message}`);
  });
}
