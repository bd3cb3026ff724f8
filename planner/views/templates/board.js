"use strict";
// What the replay page and the play page share: moving the figure's molecules, the arrow, marks
// and the list of slides. The figure and every position come from the library.

const element = (id) => document.getElementById(id);
const moleculeGroups = () => [...document.querySelectorAll("#board .molecule")];

function shape(parent, name, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  return parent.appendChild(made);
}

function clearFromBoard(kind) {
  document.querySelectorAll("#board ." + kind).forEach((each) => each.remove());
}

function placeMolecules(shifts) {
  moleculeGroups().forEach((group, index) => {
    group.style.transform = `translate(${shifts[index][0]}px, ${shifts[index][1]}px)`;
  });
}

// On the molecule's leading cell, wherever the frame puts it.
function drawArrow(move, frame, directions) {
  clearFromBoard("arrow");
  if (!move) return;
  const group = element("molecule-" + move[0]);
  const [dx, dy] = directions[move[1]].step;
  const shift = frame.shifts[moleculeGroups().indexOf(group)];
  const [x, y] = [...group.querySelectorAll("circle")]
    .map((circle) => [circle.cx.baseVal.value + shift[0], circle.cy.baseVal.value + shift[1]])
    .reduce((a, b) => ((b[0] - a[0]) * dx + (b[1] - a[1]) * dy > 0 ? b : a));
  shape(group.ownerSVGElement, "path", {
    class: "arrow", d: "M13-5H29V-13L47 0 29 13V5H13Z", fill: "#22262b", stroke: "#fff",
    "stroke-width": 2, "data-move": move.join(" "),
    transform: `translate(${x} ${y}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`,
  });
}

function drawMarks(points) {
  clearFromBoard("mark");
  for (const [x, y] of points) {
    const mark = shape(document.querySelector("#board svg"), "g", {
      class: "mark", transform: `translate(${x} ${y})`, fill: "none",
    });
    for (const [stroke, width] of [["#fff", 8], ["#b00020", 4]]) {
      shape(mark, "path", { d: "M0-25a25 25 0 1 0 .1 0M-18-18 18 18", stroke, "stroke-width": width });
    }
  }
}

function listSlides(slides, jump) {
  element("slides").replaceChildren(...slides.map((slide) => {
    const item = document.createElement("li");
    const button = item.appendChild(document.createElement("button"));
    button.textContent = slide.text;
    button.addEventListener("click", () => jump(slide.end));
    return item;
  }));
}

function showFrame(story, turn) {
  const frame = story.frames[turn];
  const current = turn ? story.slides.findIndex((slide) => slide.end >= turn) : -1;
  const list = element("slides");
  placeMolecules(frame.shifts);
  [...list.children].forEach((item, index) => {
    if (index !== current) return item.removeAttribute("aria-current");
    item.setAttribute("aria-current", "step");
    list.scrollTop = item.offsetTop - list.clientHeight / 2;
  });
  return frame;
}
