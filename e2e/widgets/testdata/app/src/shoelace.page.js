import "@shoelace-style/shoelace/dist/shoelace.js";
import "@shoelace-style/shoelace/dist/themes/light.css";
import markup from "./shoelace.html";
import { FRUIT, optionsOf, report } from "./state.js";

const app = document.getElementById("app");
app.innerHTML = markup;
for (const select of app.querySelectorAll("sl-select")) {
  select.innerHTML = optionsOf(FRUIT)
    .map(({ label, value }) => `<sl-option value="${value}">${label}</sl-option>`)
    .join("");
}
const dialog = app.querySelector("sl-dialog");
app.addEventListener("sl-input", ({ target }) => report(target.name, target.checked ?? target.value));
app.addEventListener("sl-select", ({ detail }) => report(detail.item.value, detail.item.checked));
app.addEventListener("sl-tab-show", ({ detail }) => report("tab", detail.name));
app.addEventListener("click", ({ target }) => {
  if (target.dataset.buys) report("bought", target.dataset.buys);
  if (target.id === "save") report("saved", true);
  if (target.id === "ask") dialog.show();
  if (target.id === "rename") dialog.hide().then(() => report("renamed", true));
});
