// What an element is and what it is called. Recordings store these, so their answers must stay as they are.

import { computeAccessibleName, getRole } from "dom-accessibility-api";
import { matches } from "../native.ts";
import { memo } from "./memo.ts";
import { visibleText } from "./text.ts";
import { ancestry, parentOf, selected, styleOf } from "./tree.ts";
import { tidy } from "./words.ts";

/** A name is for reading and storing, so a longer one is shortened. Searches compare the whole. */
const MAX_NAME = 200;
/** An element with more characters than this inside it is a region, whose first line is no name. */
const MAX_NAMED_CONTENT = 4000;
/** Longer text beside a field is an explanation, not its label. */
export const MAX_GUESSED_LABEL = 60;
/** A field may be wrapped this many times between itself and the text beside it. */
const LABEL_DEPTH = 3;

const FIELDS = new Set("textbox searchbox combobox listbox checkbox radio switch slider spinbutton".split(" "));
const CONTROLS = new Set(
  "button link tab option menuitem menuitemcheckbox menuitemradio treeitem gridcell".split(" ").concat([...FIELDS]),
);
const LABELABLE = "button, input, select, textarea, output, meter, progress";

const isEditingHost = (element: Element): boolean =>
  element instanceof HTMLElement && element.isContentEditable && !element.parentElement?.isContentEditable;

export const roleOf = memo((element: Element): string => {
  const role = getRole(element);
  if (role && role !== "generic" && role !== "presentation" && role !== "none") return role;
  if (element instanceof HTMLInputElement) return /^(file|color)$/.test(element.type) ? "button" : "textbox";
  if (element.localName === "summary") return "button";
  return isEditingHost(element) ? "textbox" : "";
});

export function isField(element: Element): boolean {
  return FIELDS.has(roleOf(element)) || (element instanceof HTMLInputElement && /^(file|color)$/.test(element.type));
}

/** Whether the element answers to the mouse or keys, by its role or by the signs that scripts leave. */
export const isControl = memo((element: Element): boolean => {
  if (CONTROLS.has(roleOf(element)) || matches(element, "[onclick], [draggable=true], canvas")) return true;
  const pointer = (other: Element | null): boolean => other !== null && styleOf(other).cursor === "pointer";
  return !(element instanceof HTMLLabelElement) && pointer(element) && !pointer(parentOf(element));
});

/** The control that a click on this element would work, or else the element itself. */
export function controlAround(element: Element): Element {
  const line = ancestry(element);
  const control = line.find((at) => isControl(at) || (at instanceof HTMLLabelElement && at.control));
  return control ?? line.find((at) => !(at instanceof SVGElement && at.ownerSVGElement)) ?? element;
}

/** Chrome's own `labels` searches the whole document for each element. */
const labelIndex = memo(() => {
  const labels = selected("label").filter((label) => label instanceof HTMLLabelElement);
  return Map.groupBy(labels, (label): Element | null => label.control);
});

export const labelsOf = (element: Element): HTMLLabelElement[] => labelIndex().get(element) ?? [];

/** The words that a person takes for a field's label, whether or not the markup ties them to it. */
export const labelOf = memo((element: Element): string => {
  const [label] = labelsOf(element);
  if (label) return tidy(visibleText(label, element)).slice(0, MAX_NAME);
  return isField(element) ? textBeside(element, matches(element, "[type=checkbox], [type=radio]")) : "";
});

/** The short text that stands just before an element, or just after it. */
export function textBeside(element: Element, after: boolean): string {
  const isInput = (node: Node): boolean => node instanceof Element && matches(node, "input, select, textarea");
  for (const at of ancestry(element).slice(0, LABEL_DEPTH)) {
    let near = after ? at.nextSibling : at.previousSibling;
    while (near && !isInput(near) && !near.textContent?.trim()) near = after ? near.nextSibling : near.previousSibling;
    if (!near) continue;
    const others = "input, select, textarea, button, a, h1, h2";
    if (near instanceof Element && (matches(near, others) || near.querySelector(others))) return "";
    const text = tidy(near instanceof Element ? visibleText(near) : near instanceof Text ? near.data : "");
    return text.length <= MAX_GUESSED_LABEL ? text : "";
  }
  return "";
}

/** The name that a screen reader would say. */
export const accessibleName = memo((element: Element): string => {
  // The library reads `labels`, so for the moment those are the index's.
  const labelable = [element, ...element.querySelectorAll(LABELABLE)].filter((part) => matches(part, LABELABLE));
  for (const part of labelable) Object.defineProperty(part, "labels", { value: labelsOf(part), configurable: true });
  try {
    return tidy(computeAccessibleName(element, { computedStyleSupportsPseudoElements: false }));
  } finally {
    for (const part of labelable) Reflect.deleteProperty(part, "labels");
  }
});

/** The accessible name, or for want of one the placeholder or the text on it. */
export const nameOf = memo((element: Element): string => {
  const name = accessibleName(element);
  if (name) return name.slice(0, MAX_NAME);
  if (isField(element)) return tidy(element.getAttribute("placeholder") ?? "") || labelOf(element);
  if ((element.textContent?.length ?? 0) > MAX_NAMED_CONTENT) return "";
  const [first = "", ...more] = visibleText(element).split("\n");
  // A card is known by its first line. A whole region has no name.
  return isControl(element) || (more.length === 0 && first.length <= MAX_NAME) ? first.slice(0, MAX_NAME) : "";
});

export function testIdOf(element: Element): string {
  for (const name of ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"]) {
    const id = element.getAttribute(name);
    if (id) return id;
  }
  return "";
}
