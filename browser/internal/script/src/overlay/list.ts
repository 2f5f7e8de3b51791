// The list of a select, and the suggestions of a datalist.

import type { Choice, Widget } from "../spec.ts";
import { type Answer, clamp, h, type View } from "./view.ts";

const PAGE = 15;
/** After this pause, in milliseconds, typing starts a new search. */
const TYPING_PAUSE = 1000;

const fold = (text: string): string => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

export function list({ kind, choices, value, anchor, label }: Widget, answer: Answer): View {
  const element = h("div", { className: "panel list", role: "listbox", ariaLabel: label });
  element.style.minWidth = `${Math.min(anchor.width, innerWidth)}px`;
  const enabled: { choice: Choice; row: HTMLElement }[] = [];
  let current = -1;
  const highlight = (index: number): void => {
    enabled[current]?.row.removeAttribute("aria-selected");
    current = index;
    enabled[current]?.row.setAttribute("aria-selected", "true");
  };
  const reveal = (index: number): void => {
    highlight(clamp(index, 0, enabled.length - 1));
    enabled[current]?.row.scrollIntoView({ block: "nearest" });
  };

  let heading = "";
  for (const choice of choices) {
    const grouped = kind === "select" && choice.group !== "";
    if (grouped && choice.group !== heading) element.append(h("div", { className: "heading" }, choice.group));
    heading = choice.group;
    const row = h(
      "div",
      { role: "option", className: grouped ? "grouped" : "", ariaLabel: choice.label },
      choice.label,
    );
    if (kind !== "select" && choice.group) row.append(h("small", {}, choice.group));
    row.style.setProperty("--color", choice.color);
    row.style.setProperty("--background", choice.background);
    element.append(row);
    if (choice.disabled) {
      row.ariaDisabled = "true";
      continue;
    }
    const index = enabled.push({ choice, row }) - 1;
    row.onclick = () => answer([choice.value]);
    row.onmousemove = () => highlight(index);
    if (kind === "select" && choice.value === value) highlight(index);
  }

  let typed = "";
  let typedAt = 0;
  const search = ({ key, timeStamp }: KeyboardEvent): void => {
    typed = (timeStamp - typedAt > TYPING_PAUSE ? "" : typed) + fold(key);
    typedAt = timeStamp;
    const starting = (text: string): number[] =>
      enabled.flatMap(({ choice }, index) => (fold(choice.label.trim()).startsWith(text) ? [index] : []));
    const exact = enabled.findIndex(({ choice }) => fold(choice.label.trim()) === typed);
    // One letter again and again steps through the options that start with it.
    const cycle = /^(.)\1*$/u.test(typed) ? starting(typed.charAt(0)) : [];
    const next = cycle.find((index) => index > current) ?? cycle[0];
    const found = typed.length > 1 && exact >= 0 ? exact : typed.length > 1 ? (starting(typed)[0] ?? next) : next;
    if (found !== undefined) reveal(found);
  };

  return {
    element,
    shown: () => enabled[current]?.row.scrollIntoView({ block: "center" }),
    onKey: (event) => {
      const { length } = enabled;
      const step = { ArrowDown: 1, ArrowUp: -1, PageDown: PAGE, PageUp: -PAGE, End: length, Home: -length }[event.key];
      const chosen = enabled[current]?.choice;
      if (step) reveal(current + step);
      else if (event.key === "Enter" || event.key === "Tab") answer(chosen ? [chosen.value] : null);
      else if (event.key.length === 1 && !event.ctrlKey) search(event);
      return true;
    },
  };
}
