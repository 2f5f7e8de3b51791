// What tells a recorder whether an action has changed the page, or has put it back as it was.

import { visibleText } from "../text.ts";
import { agent, selected } from "../tree.ts";
import { fieldValue, isChecked } from "../values.ts";
import { isShown } from "../widget.ts";
import { fingerprint } from "./steady.ts";

let changes = 0;
const observer = new MutationObserver((records) => {
  changes += records.length;
});

/** The fields are those of browser.Activity. */
export interface Activity {
  changes: string;
  looks: string;
  selection: string;
}

export function activity(): Activity {
  for (const root of agent.allRoots()) {
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  }
  const fields = selected("input, select, textarea, [aria-checked], [aria-pressed], [aria-selected]").filter(isShown);
  const states = fields.map((field) => `${fieldValue(field)} ${isChecked(field)}`);
  const text = document.documentElement ? visibleText(document.documentElement) : "";
  const selection = getSelection()?.toString() ?? "";
  return {
    changes: `${performance.timeOrigin} ${changes} ${states.length > 0 ? fingerprint(states.join()) : ""};`,
    looks: `${fingerprint([location.href, text, ...states].join("\n"))};`,
    selection: selection && fingerprint(selection),
  };
}
