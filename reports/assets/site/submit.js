// The form that takes a file, an archive or a folder, dropped anywhere on the page or chosen.
"use strict";

const submitForm = $("submit");
let chosen = [];

const isLoneFile = () => chosen.length === 1 && !chosen[0][0].includes("/");
const folderName = () => (chosen.every(([path]) => path.includes("/")) ? chosen[0][0].split("/")[0] : "bot");

function choose(files) {
  chosen = wanted(files);
  tell(submitForm, chosen.length ? "" : "There are no files in that: choose the bot's own file or folder.", true);
  $("drop").classList.toggle("filled", chosen.length > 0);
  if (!chosen.length) return $("chosen").replaceChildren("Drop a source file, an archive or a folder here");
  $("chosen").textContent = isLoneFile() ? chosen[0][0] : `${folderName()}: ${chosen.length} file${chosen.length > 1 ? "s" : ""}`;
  submitForm.querySelector("button").focus();
}

async function contents() {
  if (!chosen.length) throw new Error("Choose a file or a folder first.");
  if (chosen.length > MOST_FILES) throw new Error(`A submission may have at most ${MOST_FILES} files: choose only the bot's folder.`);
  const megabytes = Number(submitForm.dataset.megabytes);
  const tooLarge = new Error(`A submission may be at most ${megabytes} MB: take out what the bot does not need.`);
  if (chosen.reduce((sum, [, file]) => sum + file.size, 0) > (isLoneFile() ? megabytes : 256) * 2 ** 20) throw tooLarge;
  const reading = isLoneFile() ? chosen[0][1].arrayBuffer().then((bytes) => new Blob([bytes])) : pack(chosen);
  const body = await reading.catch(() => {
    throw new Error("The files have changed since you chose them: choose them again.");
  });
  if (body.size > megabytes * 2 ** 20) throw tooLarge;
  return [isLoneFile() ? chosen[0][0] : `${folderName()}.tar.gz`, body];
}

submitForm.addEventListener("submit", (event) => {
  event.preventDefault();
  whileBusy(submitForm, async () => {
    tell(submitForm, "Sending…", false);
    const [filename, body] = await contents();
    const query = new URLSearchParams({ filename, ...fieldsOf(submitForm) });
    const { id } = await api("POST", `api/submissions?${query}`, body);
    tell(submitForm, "", false);
    location.assign(new URL(`my/submissions/${id}`, ROOT));
  });
});

for (const input of [$("file"), $("folder")]) {
  input.addEventListener("change", () => {
    choose([...input.files].map((file) => [file.webkitRelativePath || file.name, file]));
    input.value = ""; // So that the same file can be chosen again, once edited.
  });
}

const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
addEventListener("dragover", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  $("drop").classList.add("over");
});
addEventListener("dragleave", () => $("drop").classList.remove("over"));
addEventListener("drop", async (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  $("drop").classList.remove("over");
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesIn(entry) : [[file.name, file]];
  });
  choose((await Promise.all(found).catch(() => [])).flat());
});
