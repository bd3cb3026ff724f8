// Follows a mouse, a pen or a finger, and passes what it does to a gesture, in turn with all other input.

import { spotOf } from "./spots.js";
import { act, set, state, tell } from "./state.js";

const SLIP_PX = 8; // how far a tap may slip before it is a drag

// Follows the pointer of a press until it is lifted: that is a `tap`, or `drag`s and a `drop`.
// `cancel` comes instead if a second finger comes down, or the browser takes the first to scroll.
// Each waits for its turn, and so does `gestureOf`, which gives those four functions for the press.
export function follow(press, gestureOf) {
  const pass = gestureInTurn(spotOf(press), gestureOf);
  const ended = new AbortController();
  let isDrag = false;

  function on(type, handle) {
    const ours = (event) => event.pointerId === press.pointerId && handle(event);
    document.addEventListener(type, ours, { signal: ended.signal });
  }

  function end(kind, event) {
    ended.abort();
    pass(kind, spotOf(event));
  }

  on("pointermove", (event) => {
    isDrag ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > SLIP_PX;
    if (isDrag) pass("drag", spotOf(event));
  });
  on("pointerup", (event) => end(isDrag ? "drop" : "tap", event));
  on("pointercancel", (event) => end("cancel", event));
  document.addEventListener("pointerdown", (event) => event !== press && end("cancel", event), { signal: ended.signal });
}

// Returns a function that passes a spot to one part of the gesture.
function gestureInTurn(start, gestureOf) {
  const sceneNow = () => `${state.level.name} ${state.level.mode}`;
  let gesture = {};
  let scene;
  act(async () => {
    gesture = await gestureOf(start);
    scene = sceneNow();
  });
  return (kind, spot) =>
    act(async () => {
      if (scene === sceneNow()) await gesture[kind]?.(spot);
      else if (scene) tell("the board was replaced in the middle of that drag");
      if (kind !== "drag") set({ drag: null });
    });
}
