// The fields that the player fills in.

import { element } from "../board.js";
import { limitTurns } from "./editing.js";
import { openFile } from "./levels.js";
import { typeText } from "./saving.js";
import { act, set } from "./state.js";

export function connectFiles() {
  element("open-file").addEventListener("click", () => element("file").click());
  element("file").addEventListener("change", ({ target }) => {
    const [file] = target.files;
    target.value = ""; // so that the same file can be chosen again
    if (file) act(() => openFile(file));
  });
  element("text").addEventListener("input", ({ target }) => typeText(target.value));
  element("subject").addEventListener("input", ({ target }) => set({ subject: target.value, message: null }));
  element("format").addEventListener("input", () => set({ message: null }));
}

// What is typed counts once the field is left. Any other input leaves it first, to keep the order.
export function connectTurnLimit() {
  const field = element("max-turns");
  let isTyped = false;

  function leave() {
    const { value } = field;
    if (isTyped) act(() => limitTurns(value));
    isTyped = false;
    field.blur(); // gives the keys back to the board
  }

  field.addEventListener("input", () => (isTyped = true));
  field.addEventListener("change", leave);
  document.addEventListener("pointerdown", ({ target }) => target !== field && leave(), { capture: true });
  window.addEventListener("popstate", leave);
}
