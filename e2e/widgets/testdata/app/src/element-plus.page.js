import ElementPlus, { ElMessageBox } from "element-plus";
import { createApp, reactive, ref, watchEffect } from "vue";
import template from "./element-plus.html";
import { FRUIT, optionsOf, PEOPLE, ROOMS, report } from "./state.js";
import "element-plus/dist/index.css";

function setup() {
  const form = reactive({ guests: 1, extras: [], basket: [], volume: 20 });
  watchEffect(() => {
    for (const [name, value] of Object.entries(form)) report(name, value);
  });
  const remove = ({ name }) => ElMessageBox.confirm(`Remove ${name}?`).then(() => report("removed", name));
  const lists = { fruit: optionsOf(FRUIT), rooms: optionsOf(ROOMS), people: reactive(PEOPLE) };
  return { ...lists, form, drawer: ref(false), remove, report };
}

createApp({ template, setup }).use(ElementPlus).mount("#app");
