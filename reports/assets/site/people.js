// The organiser's people. Links and codes are shown once, so they stay until the page is left.
"use strict";

const SHOWN_ONCE = "is shown only this once.";

function showIssued(title, ...parts) {
  const card = element("section", { className: "card stack", tabIndex: -1 }, element("h2", {}, title), ...parts);
  $("issued").prepend(card);
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
}

function remark(text) {
  return element("p", { className: "muted" }, text);
}

function showLink({ person, link }) {
  const advice = remark(`Send it to them alone: it is their password, and it ${SHOWN_ONCE}`);
  showIssued(`Login link for ${person.name}`, copyable(link, "the link"), advice);
}

function showInvitation({ role, code, link }) {
  const where = element("p", {}, `Join at ${link.split("#")[0]}`);
  const slide = element("div", { className: "slide" }, where, element("div", { className: "code" }, code));
  // The rest of the page, with its login links, is not for a projector.
  const project = element("button", { hidden: !document.fullscreenEnabled, onclick: () => slide.requestFullscreen() }, "Show the code full screen");
  const actions = element("div", { className: "actions" }, project, remark(`The code and the link do the same. Each ${SHOWN_ONCE}`));
  showIssued(`Invitation for ${role}s`, slide, copyable(link, "the link"), actions);
}

function linksOf(added, csv) {
  // The mark tells Excel that the file is UTF-8.
  const href = URL.createObjectURL(new Blob(["\ufeff", csv], { type: "text/csv" }));
  const download = element("a", { className: "button primary", href, download: "login-links.csv" }, "Download the links");
  const cell = (...parts) => element("td", { className: "text" }, ...parts);
  const rows = added.map(({ person, link }) => {
    const details = element("small", {}, [person.email, person.student_id].filter(Boolean).join(" · "));
    return element("tr", {}, cell(person.name, details), cell(copyable(link, `the link of ${person.name}`)));
  });
  return [
    element("div", { className: "actions" }, download, remark(`Each link is a password, and ${SHOWN_ONCE}`)),
    element("div", { className: "scroll" }, element("table", { className: "people" }, element("tbody", {}, ...rows))),
  ];
}

function showImport({ added, known, skipped, csv }) {
  const parts = added.length ? linksOf(added, csv) : [];
  if (known.length) parts.push(remark(`Already here (${known.length}): ${known.join("; ")}.`));
  if (skipped.length) parts.push(element("p", { className: "notice" }, `Not taken for a person: ${skipped.join("; ")}.`));
  showIssued(added.length ? `Added ${added.length} ${added.length === 1 ? "person" : "people"}` : "Nobody in the list is new", ...parts);
}

function edit(person) {
  const form = $("edit");
  form.reset();
  tell(form, "");
  form.dataset.api = `PATCH api/people/${person.id}`;
  for (const name of ["name", "email", "student_id", "role"]) form.elements[name].value = person[name];
  form.elements.deadline.dataset.utc = person.deadline;
  localise(form);
  $("edited").textContent = person.name;
  $("editing").showModal();
}

async function importList(form) {
  // Read first: a file that was corrected since it was chosen can no longer be sent.
  const bytes = await form.elements.list.files[0].arrayBuffer().catch(() => {
    throw new Error("The file has changed or moved: choose it again.");
  });
  showImport(await api("POST", "api/people/import", new Blob([bytes], { type: "text/csv" })));
  tell(form, "");
  await refresh(true);
}

$("import").addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  whileBusy(form, () => importList(form).finally(() => form.reset()));
});

$("invite").addEventListener("done", ({ detail }) => showInvitation(detail));
$("add").addEventListener("done", ({ detail, target }) => {
  target.reset();
  showLink(detail);
});
$("edit").addEventListener("done", () => $("editing").close());
$("cancel").onclick = () => $("editing").close();
$("people").addEventListener("click", ({ target }) => target.dataset.edit && edit(JSON.parse(target.dataset.edit)));
$("people").addEventListener("done", ({ detail, target }) => {
  if ("links" in target.dataset) showLink(detail);
  if ("restores" in target.dataset) {
    api("POST", `api/people/${detail.id}/key`).then(showLink, (error) => showIssued(detail.name, remark(error.message)));
  }
});
