// The form that starts a final shows the fields of one format.
"use strict";

const finalForm = $("final-form");
const showChosenFormat = () => showFieldsOf(finalForm, finalForm.elements.format.value);

finalForm.addEventListener("input", showChosenFormat);
addEventListener("pageshow", showChosenFormat);
showChosenFormat();
