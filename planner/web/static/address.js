// The browser's history. Each of its entries names a level of this tab, and its address holds that
// level's game, for a bookmark.

import { decoded, encoded, FaultyAddress } from "./address-format.js";
import { isEmpty } from "./drafts.js";
import { adviceName, newLevelName } from "./history.js";
import { ask } from "./server.js";
import { enqueue, levelNamed, set, state } from "./state.js";
import { begin, show } from "./steps.js";
import { sentence } from "./words.js";

const BAD_REQUEST = 400;

let arrivals = 0; // entries that the browser has gone to, and that the page has yet to show

// A watcher. An entry is written only by its own level. Another level gets a new entry, unless the
// page is still catching up with Back or Forward: a new entry would wipe those ahead.
export function writeAddress({ level }, before) {
  if (level === before.level) return;
  try {
    if (history.state?.level === level.name) history.replaceState(history.state, "", encoded(level));
    else if (!arrivals) history.pushState({ level: level.name }, "", encoded(level));
  } catch {
    // Browsers allow only so many a minute. The storage has the game, and the next move catches up.
  }
}

// When the page loads, after Back and Forward, and when an address is typed.
export async function arrive() {
  if (!history.state?.level) history.replaceState({ level: newLevelName() }, "");
  // Read now, since the browser may be at another entry by the time that this one's turn comes.
  const name = history.state.level;
  const address = location.hash;
  arrivals++;
  await enqueue(() => openEntry(name, address).finally(() => arrivals--));
}

async function openEntry(name, address) {
  const level = levelNamed(state, name);
  if (level) return show(level);
  if (!address) return openFirstLevel(name);
  try {
    return await openGame(name, decoded(address));
  } catch (error) {
    const isFaultOfAddress = error instanceof FaultyAddress || error.status === BAD_REQUEST;
    if (!isFaultOfAddress) throw error;
    return reportFaultyAddress(error);
  }
}

// The level of the command line, or an empty board.
async function openFirstLevel(name, toState = {}) {
  const first = await ask("first");
  await begin({ ...first, name }, { isWelcome: isEmpty(first.draft), ...toState });
}

async function openGame(name, game) {
  const { draft, view, turns } = game;
  if (!turns.length) return begin({ ...game, name });
  const { story, refusal, slid_out } = await ask("story", { draft, view, moves: turns.map((turn) => turn.move) });
  if (story) {
    const names = turns.map((turn, index) => adviceName(story.positions[index], turn.move));
    const advised = names.filter((_, index) => turns[index].isHelped);
    return begin({ ...game, name, advised });
  }
  // This level is not the entry's own, so the address stays as it is, for the player to mend.
  const message = { text: "the moves of this address are left out. " + sentence(refusal ?? slid_out), isFault: true };
  return begin({ ...game, turns: [], played: 0 }, { message });
}

// Here too the entry gets no level, and keeps its address.
function reportFaultyAddress(error) {
  const message = { text: "this address does not hold a level: " + error.message, isFault: true };
  if (state.level) return set({ message });
  const [latest] = state.earlier;
  return latest ? show(latest, { message }) : openFirstLevel(newLevelName(), { message });
}
