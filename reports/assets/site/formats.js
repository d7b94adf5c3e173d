// A part of a form with data-formats shows for those formats alone.
"use strict";

function showFieldsOf(form, format) {
  for (const part of form.querySelectorAll("[data-formats]")) {
    part.hidden = !part.dataset.formats.split(" ").includes(format);
    part.querySelectorAll("input, select").forEach((field) => (field.disabled = part.hidden));
  }
}
