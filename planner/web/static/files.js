"use strict";
// Where levels come from and go to: pasted text, files, and the census.

function withNote(work) {
  return async () => {
    element("file-note").textContent = "";
    await work().catch((error) => { element("file-note").textContent = sentence(error.message); });
  };
}

const openLevel = async (blob, title) => begin((await ask("open", blob)).draft, title);
const asText = async () => (await ask("save", { draft: state.draft, format: element("format").value })).text;

onClick("open-text", withNote(() => openLevel(new Blob([element("text").value]), "")));
onClick("show-text", withNote(async () => { element("text").value = await asText(); }));
onClick("save", withNote(async () => {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([await asText()], { type: "text/plain" }));
  link.download = element("format").value === "json" ? "level.json" : "level.txt";
  link.click();
}));
element("file").addEventListener("change", ({ target }) => {
  const [file] = target.files;
  if (file) act(withNote(() => openLevel(file, file.name).finally(() => { target.value = ""; })));
});
element("challenge").addEventListener("submit", (event) => {
  const turns = element("depth").valueAsNumber;
  event.preventDefault();
  act(async () => begin((await ask("challenge", { turns })).draft, `a challenge of ${counted(turns, "turn")}`));
});
