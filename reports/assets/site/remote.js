// Shows a token that a form has just been given. It is kept nowhere, so a reload hides it.
"use strict";

document.addEventListener("done", ({ detail }) => {
  if (!detail?.token) return;
  $("token-bot").textContent = detail.bot;
  $("token").textContent = detail.token;
  $("token-card").hidden = false;
  $("token-card").focus();
});
