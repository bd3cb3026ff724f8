// What the replay page and the play page share: moving the figure's molecules, the arrow, marks
// and the list of slides. The figure and every position come from the library.

const MARK_RADIUS = 29; // with its outline

export const element = (id) => document.getElementById(id);
export const moleculeGroups = () => [...document.querySelectorAll("#board .molecule")];

function addShape(parent, name, attributes) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) shape.setAttribute(key, value);
  return parent.appendChild(shape);
}

function addElement(parent, name, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(name), properties));
}

function clearFromBoard(kind) {
  document.querySelectorAll("#board ." + kind).forEach((each) => each.remove());
}

export function shift(group, [x, y]) {
  group.style.transform = `translate(${x}px, ${y}px)`;
}

// On the molecule's leading cell, wherever the frame puts it.
export function drawArrow(move, frame, directions) {
  clearFromBoard("arrow");
  if (!move) return;
  const [id, direction] = move;
  const group = element("molecule-" + id);
  const [dx, dy] = directions[direction].step;
  const [shiftX, shiftY] = frame.shifts[moleculeGroups().indexOf(group)];
  const centres = [...group.querySelectorAll("circle[cx]")].map((circle) => [
    circle.cx.baseVal.value + shiftX,
    circle.cy.baseVal.value + shiftY,
  ]);
  const lead = ([x, y]) => x * dx + y * dy;
  const [x, y] = centres.reduce((a, b) => (lead(b) > lead(a) ? b : a));
  const degrees = (Math.atan2(dy, dx) * 180) / Math.PI;
  addShape(group.ownerSVGElement, "path", {
    class: "arrow",
    d: "M13-5H29V-13L47 0 29 13V5H13Z",
    fill: "#22262b",
    stroke: "#fff",
    "stroke-width": 2,
    "data-move": move.join(" "),
    transform: `translate(${x} ${y}) rotate(${degrees})`,
  });
}

export function drawMarks(points) {
  clearFromBoard("mark");
  const figure = document.querySelector("#board svg");
  const crossedRing = "M0-25a25 25 0 1 0 .1 0M-18-18 18 18";
  const box = figure.viewBox.baseVal;
  // A cell off the board lies outside the figure, and perhaps outside the screen.
  const within = (value, start, size) => Math.min(Math.max(value, start + MARK_RADIUS), start + size - MARK_RADIUS);
  for (const point of points) {
    const x = within(point[0], box.x, box.width);
    const y = within(point[1], box.y, box.height);
    const mark = addShape(figure, "g", { class: "mark", transform: `translate(${x} ${y})`, fill: "none" });
    addShape(mark, "path", { d: crossedRing, stroke: "#fff", "stroke-width": 8 });
    addShape(mark, "path", { d: crossedRing, stroke: "#b00020", "stroke-width": 4 });
  }
}

// A line has its number, the molecule as a chip in its colour, and the steps.
export function listSlides(slides) {
  element("slides").replaceChildren();
  slides.forEach((slide, index) => {
    const button = addElement(addElement(element("slides"), "li"), "button");
    button.dataset.end = slide.end;
    addElement(button, "span", { className: "line", textContent: index + 1, ariaHidden: true });
    const chip = addElement(button, "span", { className: "chip", textContent: slide.molecule });
    chip.style.background = element("molecule-" + slide.molecule).dataset.colour;
    chip.classList.toggle("virus", slide.molecule === "0");
    const steps = addElement(button, "span", { className: "steps" });
    // A line may break after a comma, but not inside "up-left ×3".
    for (const step of slide.steps.split(/(?<=,) /)) {
      addElement(steps, "span", { textContent: step });
      steps.append(" ");
    }
  });
}

export function onSlideClick(jump) {
  element("slides").addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (button) jump(Number(button.dataset.end));
  });
}

// Marks the slide that holds this turn, counting from 1, and scrolls to it.
export function markSlide(slides, turn) {
  const list = element("slides");
  const current = turn ? slides.findIndex((slide) => slide.end >= turn) : -1;
  [...list.children].forEach((item, index) => {
    if (index === current) {
      item.setAttribute("aria-current", "step");
      list.scrollTop = item.offsetTop - (list.clientHeight - item.offsetHeight) / 2;
    } else {
      item.removeAttribute("aria-current");
    }
  });
}
