// Connects the page's controls to the actions, and loads the first state. See state.js for how an
// action reaches the screen.

import { element } from "../board.js";
import { arrive, writeAddress } from "./address.js";
import { connectButtons, connectDialogs } from "./buttons.js";
import { isDead } from "./drafts.js";
import { draw } from "./draw.js";
import { placeAnywhere } from "./editing.js";
import { connectFiles, connectTurnLimit } from "./fields.js";
import { awaitAdvice } from "./help.js";
import { endNumber, onKey } from "./keys.js";
import { gestureInBox, gestureInSetup } from "./placing.js";
import { gestureInPlay } from "./playing.js";
import { follow } from "./pointer.js";
import { forgetSolves, resumeSolving, tendSolves } from "./solving.js";
import { idAt } from "./spots.js";
import { act, set, state, watch } from "./state.js";
import { inSetup } from "./steps.js";
import { store, stored } from "./storage.js";

// `touch-action` has no effect on a part of an SVG. One finger beside the pieces scrolls, and two zoom.
function keepFromScrolling(event) {
  const id = idAt(event);
  const isOnMovable = id && !(state.story && isDead(id));
  const mayBeOurs = isOnMovable || state.painting || state.pending > 0; // what is pending may put a piece there
  if (event.cancelable && event.touches.length === 1 && mayBeOurs) event.preventDefault();
}

function connectPointers() {
  const board = element("board");
  const isMainPress = (event) => state.level && event.isPrimary && event.button === 0;
  const itemAt = (event) => state.picture.box.find((item) => item.id === event.target.closest("button")?.value);

  board.addEventListener("pointerdown", (event) => {
    if (!isMainPress(event)) return;
    board.setPointerCapture(event.pointerId); // the figure under it may be drawn anew
    follow(event, (spot) => (state.story ? gestureInPlay : gestureInSetup)(spot));
  });
  // On the shape itself, since a touch stays with that even if the figure is drawn anew.
  const watchTouch = ({ target }) => target.addEventListener("touchmove", keepFromScrolling, { passive: false });
  board.addEventListener("touchstart", watchTouch, { passive: false });
  board.addEventListener("keyup", (event) => {
    if (event.key === "Tab") act(() => set({ selected: idAt(event), painting: null }));
  });

  element("box").addEventListener("pointerdown", (event) => {
    const item = isMainPress(event) && itemAt(event);
    if (item) follow(event, () => inSetup(() => gestureInBox(item)));
  });
  // Otherwise Chrome takes a quick drag for a fling, and the next tap only for stopping it.
  element("box").addEventListener("touchstart", (event) => itemAt(event) && event.preventDefault(), { passive: false });
  element("box").addEventListener("click", (event) => {
    const item = itemAt(event);
    const isByKeyboard = event.detail === 0;
    if (item && isByKeyboard) act(() => inSetup(() => placeAnywhere(item)));
  });
}

set(stored());
for (const watcher of [draw, store, writeAddress, tendSolves, awaitAdvice]) watch(watcher);
connectButtons();
connectDialogs();
connectFiles();
connectTurnLimit();
connectPointers();
document.addEventListener("keydown", onKey);
document.addEventListener("pointerdown", endNumber);
window.addEventListener("popstate", arrive);
window.addEventListener("pagehide", forgetSolves);
window.addEventListener("pageshow", resumeSolving);
arrive();
