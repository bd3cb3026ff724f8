"use strict";
// Playing: the server judges each move, and finds the optimum, hints and solutions.

modes.play = (() => {
  let story = null;
  let optimum = null; // null until asked for, then a number or a word
  let timer = null;
  const solves = new Map(); // the keys of those that run, by purpose
  const played = () => state.moves.slice(0, state.turn);
  const judge = (moves) => ask("story", { draft: state.draft, view: state.view, moves });

  function adopt(answer, moves) {
    [story, state.moves] = [answer.story, moves];
    listSlides(story.slides, (turn) => act(() => jump(turn)));
  }

  function show(turn) {
    state.turn = Math.max(0, Math.min(state.moves.length, turn));
    const frame = showFrame(story, state.turn);
    const limit = state.draft.max_turns;
    drawMarks([]);
    drawArrow(timer && frame.next, frame, story.directions);
    if (frame.won) {
      const spare = state.turn - optimum;
      const rank = typeof optimum !== "number" ? "" : spare ? `, ${spare} more than the optimum` : ", the fewest possible";
      const late = limit && state.turn > limit ? `, but over the limit of ${limit}` : "";
      tell(`The Virus is out after ${counted(state.turn, "turn")}${rank}${late}`);
    } else {
      tell(state.turn ? `Turn ${state.turn}: ${frame.caption}` : "Bring the Virus, piece 0, to the exit");
    }
    if (state.turn === state.moves.length) pause();
    refresh();
    remember();
  }

  function refresh() {
    if (!story) return;
    const won = story.frames[state.turn].won;
    element("turns").textContent = state.turn;
    element("limit").textContent = state.draft.max_turns ? `(limit ${state.draft.max_turns})` : "";
    element("optimum").textContent = optimum;
    element("undo").disabled = element("restart").disabled = !state.turn;
    element("redo").disabled = state.turn === state.moves.length;
    element("hint").disabled = element("solution").disabled = won;
    element("solution").textContent = timer ? "Pause" : "Solution";
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    cancel("help");
  }

  function jump(turn) {
    pause();
    show(turn);
  }

  // Whether the move was made.
  async function move(id, direction) {
    pause();
    const moves = [...played(), [id, direction]];
    const answer = await judge(moves);
    if (answer.story) {
      adopt(answer, moves);
      show(moves.length);
    } else if (answer.slid_out) {
      const [dx, dy] = story.directions[direction].step;
      placeMolecules(story.frames[state.turn].shifts.map(([x, y], n) => (n ? [x, y] : [x + dx, y + dy])));
      tell(`Won in ${counted(state.turn, "turn")}: ${answer.slid_out}`);
    } else {
      show(state.turn);
      drawMarks(answer.marks);
      tell(answer.refusal, true);
    }
    return Boolean(answer.story);
  }

  function cancel(kind) {
    const key = solves.get(kind);
    solves.delete(kind);
    if (key) ask(`solves/${key}/cancel`, {}).catch(() => {}); // it may have ended meanwhile
    element("solving").hidden ||= !solves.size;
  }

  // Calls back unless something else has been asked for or played since.
  async function solve(kind, purpose, moves, done) {
    cancel(kind);
    const { key } = await ask("solves", { draft: state.draft, moves, purpose });
    solves.set(kind, key);
    (async () => {
      let answer;
      while ((answer = await ask(`solves/${key}/wait`, {})).status === "running" && solves.get(kind) === key) {
        element("solving").hidden = false;
        element("bound").textContent = "Solving" + (answer.bound ? `: at least ${counted(answer.bound, "turn")}…` : "…");
      }
      act(() => {
        if (solves.get(kind) !== key) return;
        solves.delete(kind);
        element("solving").hidden ||= !solves.size;
        return done(answer);
      });
    })().catch((error) => solves.get(kind) === key && (cancel(kind), tell(error.message, true)));
  }

  function explain(answer) {
    const where = state.turn && typeof optimum === "number" ? "from here" : "for this level";
    tell(answer.status === "unsolvable" ? `Unsolvable: there is no way out ${where}` : answer.why, true);
  }

  function help(purpose, use) {
    jump(state.turn);
    if (story.frames[state.turn].won) return null;
    return solve("help", purpose, played(), (answer) => (answer.moves.length ? use(answer.moves) : explain(answer)));
  }

  const hint = () => help("hint", ([first]) => {
    drawArrow(first, story.frames[state.turn], story.directions);
    select(first[0]);
    tell(`Hint: ${first[0]} ${story.directions[first[1]].words}`);
  });

  const solution = () => (timer ? jump(state.turn) : help("solution", async (rest) => {
    const moves = [...played(), ...rest];
    adopt(await judge(moves), moves);
    timer = setInterval(() => show(state.turn + 1), 700);
    show(state.turn);
  }));

  async function enter() {
    for (const [name, direction] of Object.entries(picture.directions)) element("go-" + name).textContent = direction.words;
    const answer = await judge(state.moves);
    if (answer.story) adopt(answer, state.moves);
    else adopt(await judge([]), []);
    show(Number(state.turn) || 0);
    if (optimum !== null) return;
    optimum = "…";
    await solve("optimum", "optimum", [], (found) => {
      optimum = found.turns ?? found.status;
      refresh();
      if (found.turns === null && state.mode === "play") explain(found);
    });
  }

  // Each time the pointer has gone most of a cell in some direction, that is a move.
  function press(event) {
    const group = event.target.closest(".molecule");
    if (!group) return;
    const id = idOf(group);
    let [anchor, busy, refused, latest] = [pointOf(event), false, null, event];
    select(id);
    function drag(moved) {
      const at = pointOf((latest = moved));
      const along = ({ step: [x, y] }) => ((at.x - anchor.x) * x + (at.y - anchor.y) * y) / (x * x + y * y);
      const [name, direction] = Object.entries(story.directions).reduce((a, b) => (along(b[1]) > along(a[1]) ? b : a));
      if (busy || along(direction) < 0.6 || name === refused) return;
      busy = true;
      act(async () => {
        refused = (await move(id, name)) ? null : name;
        if (!refused) anchor = { x: anchor.x + direction.step[0], y: anchor.y + direction.step[1] };
        busy = false;
        drag(latest);
      });
    }
    follow(drag, () => {});
  }

  function forget() {
    pause();
    cancel("optimum");
    story = optimum = null;
  }

  const [undo, redo] = [-1, 1].map((step) => () => jump(state.turn + step));
  const go = (direction) => () => move(selected ?? "0", direction);
  const key = (name) => (ARROW_KEYS[name] ? go(ARROW_KEYS[name]) : { u: undo, r: redo, y: redo, h: hint }[name]);

  for (const [id, work] of Object.entries({ undo, redo, hint, solution, restart: () => jump(0) })) onClick(id, work);
  for (const direction of Object.values(ARROW_KEYS)) onClick("go-" + direction, go(direction));
  element("cancel").addEventListener("click", () => solves.forEach((each) => ask(`solves/${each}/cancel`, {})));
  return { enter, refresh, press, key, pause, forget };
})();
