// Writing a level out, as a file or into the dialog's text. What the player has typed there stays.

import { levelInText } from "./levels.js";
import { ask } from "./server.js";
import { gameOf, set, state, tell } from "./state.js";

// By name, what there is to save, each in words. The first is what the player most likely means.
export function subjectsOf(state) {
  const turns = gameOf(state).moves.length;
  return {
    ...(state.text.isTyped && { text: "the text above" }),
    level: turns ? "the level's start" : "the level",
    ...(turns && { position: "the position now" }),
  };
}

async function written(subject, format) {
  const { draft, moves } = subject === "text" ? await levelInText() : gameOf(state);
  return ask("save", { draft, moves: subject === "position" ? moves : [], format });
}

const withRemark = (text, remark) => (remark ? `${text}, but ${remark}` : text);

export async function showAsText(subject, format) {
  const { text, remark } = await written(subject, format);
  if (state.text.isTyped) throw new Error("that would replace what you have typed; open it, or delete it first");
  set({ text: { value: text, isTyped: false } });
  tell(withRemark(`this is ${subjectsOf(state)[subject]}`, remark));
}

export async function save(subject, format) {
  const { text, suffix, remark } = await written(subject, format);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  link.download = (subject === "position" ? "position" : "level") + suffix;
  link.click();
  tell(withRemark(`saved ${subjectsOf(state)[subject]} as ${link.download}`, remark));
}
