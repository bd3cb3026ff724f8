// The tab's session storage, from which a reload takes the levels and what is known about them.
// Each level has a key of its own, so that a move does not write all the others again.

import { present } from "./history.js";

// Change the number with the shape of what is stored. An old tab then falls back on its addresses.
const KNOWLEDGE_KEY = "virus-planner-2-knowledge";
const LEVEL_KEY = "virus-planner-2-level-";

// A watcher.
export function store(after, before) {
  const { level, answers, solution, stopped } = after;
  if (level !== before.level) storeLevel(level);
  if (answers !== before.answers || solution !== before.solution || stopped !== before.stopped) {
    write(KNOWLEDGE_KEY, { answers, solution, stopped });
  }
}

// If there is no room for all its versions, the others last only until a reload.
function storeLevel(level) {
  const key = LEVEL_KEY + level.name;
  const whole = { ...level, shownAt: Date.now() };
  if (!write(key, whole)) write(key, { ...whole, versions: [present(level)], at: 0 });
}

// False if the storage is full, or not allowed. No outdated value stays behind.
function write(key, value) {
  try {
    sessionStorage.removeItem(key);
    sessionStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

// The stored parts of the state. All levels are earlier ones until the address names one.
export function stored() {
  try {
    const read = (key) => JSON.parse(sessionStorage.getItem(key));
    const levels = Object.keys(sessionStorage).filter((key) => key.startsWith(LEVEL_KEY)).map(read);
    return { ...read(KNOWLEDGE_KEY), earlier: levels.sort((a, b) => b.shownAt - a.shownAt) };
  } catch {
    return {};
  }
}
