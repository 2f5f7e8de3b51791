import { Tooltip } from "bootstrap";
import TomSelect from "tom-select";
import markup from "./bootstrap.html";
import { FRUIT, optionsOf, ROOMS, report, search } from "./state.js";
import "bootstrap/dist/css/bootstrap.css";
import "tom-select/dist/css/tom-select.bootstrap5.css";

const app = document.getElementById("app");
app.innerHTML = markup;
for (const select of app.querySelectorAll(".tom")) {
  new TomSelect(select, {
    labelField: "label",
    searchField: "label",
    options: optionsOf(FRUIT),
    plugins: select.multiple ? ["remove_button"] : [],
  });
}
new TomSelect("#room", { labelField: "label", searchField: "label", options: optionsOf(ROOMS) });
new TomSelect("#remote", {
  labelField: "label",
  searchField: "label",
  load: (words, done) => search(words).then(done),
});
new TomSelect("#tags", { create: true });
new Tooltip("[data-bs-toggle=tooltip]");

app.addEventListener("change", ({ target }) => {
  const toggles = target.type === "checkbox" || target.type === "radio";
  report(target.id, toggles ? target.checked : (target.tomselect?.getValue() ?? target.value));
});
app.addEventListener("click", ({ target }) => target.dataset.does && report("did", target.dataset.does));
