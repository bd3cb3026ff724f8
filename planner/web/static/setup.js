"use strict";
// Setting up: this only edits the draft. The server draws it, and says what is wrong with it.

modes.setup = (() => {
  let held = null; // a piece of the box that has been tapped, and waits for a cell
  let painting = false;
  const earlier = [];
  const same = (a, b) => a[0] === b[0] && a[1] === b[1];
  const moved = (cells, [dx, dy]) => cells.map(([x, y]) => [x + dx, y + dy]);
  const between = (from, to) => [to[0] - from[0], to[1] - from[1]];
  const pieceOf = (id) => state.draft.molecules.find((piece) => piece.id === id);
  const middle = (cells) => cells[Math.floor((cells.length - 1) / 2)];
  const outline = (cells) => String(cells.flatMap((a) => cells.map((b) => Math.hypot(...between(a, b)))).sort());

  function freeId(from) {
    while (pieceOf(String(from))) from++;
    return String(from);
  }

  // The cell under the pointer, if it is one of the board's.
  function cellAt(event) {
    const found = document.elementsFromPoint(event.clientX, event.clientY)
      .map((each) => each.closest("#board [data-cell]")).find(Boolean);
    if (found) return found.dataset.cell.split(",").map(Number);
    const { x, y } = pointOf(event); // between two cells, the nearer
    const distance = (cell) => Math.hypot(cell.transform.baseVal[0].matrix.e - x, cell.transform.baseVal[0].matrix.f - y);
    const nearest = [...document.querySelectorAll("#board [data-cell]")].reduce((a, b) => (distance(b) < distance(a) ? b : a));
    return distance(nearest) < 42 ? nearest.dataset.cell.split(",").map(Number) : null;
  }

  async function edit(change) {
    earlier.push(JSON.stringify(state.draft));
    change(state.draft);
    state.draft.molecules = state.draft.molecules.filter((piece) => piece.cells.length);
    await changed();
  }

  function changed() {
    modes.play.forget();
    Object.assign(state, { moves: [], turn: 0 });
    return redraw().catch((error) => {
      state.draft = JSON.parse(earlier.pop());
      throw error;
    });
  }

  function undo() {
    if (!earlier.length) return null;
    state.draft = JSON.parse(earlier.pop());
    return changed();
  }

  const place = (item, cell) => edit((draft) => {
    held = null;
    if (item.id === "dead") return draft.dead.push(cell);
    selected = item.id === "0" ? "0" : freeId(Number(item.id));
    draft.molecules = draft.molecules.filter((piece) => piece.id !== selected);
    return draft.molecules.push({ id: selected, cells: moved(item.cells, between(middle(item.cells), cell)) });
  });

  const reshape = (change) => () => pieceOf(selected) && edit(() => {
    pieceOf(selected).cells = change(pieceOf(selected).cells);
  });

  const turn = reshape((cells) => {
    const [cx, cy] = middle(cells);
    return cells.map(([x, y]) => [cx - (y - cy), cy + (x - cx)]);
  });
  const remove = reshape(() => []);

  const paint = (cell) => edit((draft) => {
    if (!pieceOf(selected)) draft.molecules.push({ id: selected, cells: [] });
    const { cells } = pieceOf(selected);
    const others = cells.filter((each) => !same(each, cell));
    pieceOf(selected).cells = others.length < cells.length ? others : [...cells, cell];
  });

  function pressInBox(event, item) {
    const ghost = Object.assign(document.createElement("div"), { id: "ghost", innerHTML: item.figure });
    follow((at) => {
      if (!ghost.isConnected && Math.hypot(at.clientX - event.clientX, at.clientY - event.clientY) < 8) return;
      const scale = document.querySelector("#board svg").getScreenCTM().a;
      const { x, y } = ghost.firstElementChild.viewBox.baseVal;
      const [right, down] = ["RIGHT", "DOWN"].map((name) => picture.directions[name].step);
      const [gx, gy] = [0, 1].map((axis) => middle(item.cells)[0] * right[axis] + middle(item.cells)[1] * down[axis]);
      ghost.style.cssText = `left: ${at.clientX}px; top: ${at.clientY}px; transform: scale(${scale}) translate(${x - gx}px, ${y - gy}px)`;
      document.body.append(ghost);
    }, (end) => {
      const cell = ghost.isConnected && end && cellAt(end);
      ghost.remove();
      if (cell) act(() => place(item, cell));
    });
  }

  function press(event) {
    const [cell, group, start] = [cellAt(event), event.target.closest(".molecule"), pointOf(event)];
    if (cell && held) return act(() => place(held, cell));
    if (cell && painting) return paintFrom(cell);
    if (group) select(idOf(group));
    const isDead = !group && cell && state.draft.dead.some((each) => same(each, cell));
    if (!group && !isDead) return null;
    let dragged = false;
    return follow((at) => {
      const { x, y } = pointOf(at);
      dragged ||= Math.hypot(x - start.x, y - start.y) > 8;
      if (group) group.style.transform = `translate(${x - start.x}px, ${y - start.y}px)`;
    }, (end) => {
      const target = end && cellAt(end);
      if (group && !(end && dragged)) return group.style.removeProperty("transform");
      if (group) return act(reshape((cells) => (target ? moved(cells, between(cell ?? middle(cells), target)) : [])));
      return end && act(() => edit((draft) => {
        draft.dead = [...draft.dead.filter((each) => !same(each, cell)), ...(dragged && target ? [target] : [])];
      }));
    });
  }

  function paintFrom(first) {
    const visited = [];
    const visit = (cell) => {
      if (!cell || visited.some((each) => same(each, cell))) return;
      visited.push(cell);
      act(() => paint(cell));
    };
    visit(first);
    follow((at) => visit(cellAt(at)), () => {});
  }

  function boxButton(item) {
    const button = Object.assign(document.createElement("button"), { id: "box-" + item.id, innerHTML: item.figure });
    button.ariaLabel = { 0: "The Virus", dead: "A dead cell" }[item.id] ?? "Piece " + item.id;
    button.classList.toggle("used", outline(pieceOf(item.id)?.cells ?? []) === outline(item.cells));
    button.addEventListener("pointerdown", (event) => pressInBox(event, item));
    button.addEventListener("click", (event) => {
      const cells = document.querySelectorAll("#board [data-cell]");
      const centre = cells[Math.floor((cells.length - 1) / 2)].dataset.cell.split(",").map(Number);
      if (!event.detail) return act(() => place(item, centre)); // by the keyboard
      [held, painting] = [held?.id === item.id ? null : item, false];
      return refresh();
    });
    return button;
  }

  function enter() {
    element("box").replaceChildren(...picture.box.map(boxButton));
    element("max-turns").value = state.draft.max_turns ?? "";
    drawMarks(picture.marks);
    if (!state.draft.molecules.length) tell("Drag the Virus, piece 0, and other pieces onto the board");
    else tell(picture.problem ?? "Ready to play", Boolean(picture.problem));
  }

  function refresh() {
    element("turn").disabled = element("remove").disabled = !pieceOf(selected);
    element("paint").ariaPressed = painting;
    for (const button of element("box").children) button.ariaPressed = button.id === "box-" + held?.id;
  }

  function startPainting(id, on) {
    [held, painting] = [null, on];
    select(id);
    if (on) tell(`Tap cells to paint piece ${id}, and Paint again to stop`);
  }

  const key = (name) => (ARROW_KEYS[name]
    ? reshape((cells) => moved(cells, picture.directions[ARROW_KEYS[name]].cell))
    : { r: turn, Delete: remove, Backspace: remove, u: undo }[name]);

  onClick("turn", turn);
  onClick("remove", remove);
  onClick("paint", () => startPainting(selected ?? freeId(0), !painting));
  onClick("paint-new", () => startPainting(freeId(0), true));
  onClick("clear", () => edit((draft) => Object.assign(draft, { molecules: [], dead: [] })));
  element("max-turns").addEventListener("change", ({ target: { value } }) => act(() => {
    if (!/^\d{0,18}$/.test(value.trim())) throw new Error("the turn limit is a whole number, or empty");
    return edit((draft) => { draft.max_turns = value.trim(); });
  }));
  return { enter, refresh, press, key };
})();
