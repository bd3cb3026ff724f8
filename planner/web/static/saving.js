// Writing a level out, as a file or into the dialog's text. Its subject is "level", "position", or
// "text" for what the player has typed there. That is chosen by typing, until the game next changes.

import { levelInText } from "./levels.js";
import { ask } from "./server.js";
import { gameOf, set, state, tell } from "./state.js";

// By name, what there is to save, each in words.
export function subjectsOf(state) {
  const turns = gameOf(state).moves.length;
  return {
    level: turns ? "the level's start" : "the level",
    ...(turns && { position: "the position now" }),
    ...(state.text.isTyped && { text: "the text above" }),
  };
}

export function typeText(value) {
  const isTyped = value.trim() !== "";
  set({ text: { value, isTyped }, subject: isTyped ? "text" : "level", message: null });
}

async function written(subject, format, text) {
  const { draft, moves } = subject === "text" ? await levelInText(text) : gameOf(state);
  return ask("save", { draft, moves: subject === "position" ? moves : [], format });
}

const withRemark = (text, remark) => (remark ? `${text}, but ${remark}` : text);

// What the player has typed gives way only to itself, in the chosen format.
export async function showAsText({ subject, format, text }) {
  const { text: value, remark } = await written(subject, format, text);
  const isRewritten = subject === "text" && text === state.text.value;
  if (state.text.isTyped && !isRewritten) throw new Error("that would replace what you have typed; open it, or delete it first");
  set({ text: { value, isTyped: isRewritten } });
  tell(withRemark(isRewritten ? "this is your text in that format" : `this is ${subjectsOf(state)[subject]}`, remark));
}

export async function save({ subject, format, text }) {
  const { text: content, suffix, remark } = await written(subject, format, text);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "text/plain" }));
  link.download = (subject === "position" ? "position" : "level") + suffix;
  link.click();
  tell(withRemark(`saved ${subjectsOf(state)[subject] ?? "the " + subject} as ${link.download}`, remark));
}
