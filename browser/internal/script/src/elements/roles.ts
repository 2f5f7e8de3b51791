import { computeAccessibleName, getRole } from "dom-accessibility-api";
import { fold, lineOf, parentOf, tidy, visibleText } from "./tree.ts";

const MAX_NAME = 200;
const FIELDS = new Set("textbox searchbox combobox listbox checkbox radio switch slider spinbutton".split(" "));
const CONTROLS = new Set(
  "button link tab option menuitem menuitemcheckbox menuitemradio treeitem gridcell".split(" ").concat([...FIELDS]),
);

const isEditingHost = (element: Element): boolean =>
  element instanceof HTMLElement && element.isContentEditable && !element.parentElement?.isContentEditable;

export function roleOf(element: Element): string {
  const role = getRole(element);
  if (role && role !== "generic" && role !== "presentation" && role !== "none") return role;
  if (element instanceof HTMLInputElement) return /^(file|color)$/.test(element.type) ? "button" : "textbox";
  if (element.localName === "summary") return "button";
  return isEditingHost(element) ? "textbox" : "";
}

export function isField(element: Element): boolean {
  return element.matches("input:is([type=file], [type=color])") || FIELDS.has(roleOf(element));
}

/** Whether the element answers to the mouse or keys, by its role or by the signs that scripts leave. */
export function isControl(element: Element): boolean {
  if (CONTROLS.has(roleOf(element)) || element.matches("[onclick], [draggable=true], canvas")) return true;
  const pointer = (other: Element | null): boolean => other !== null && getComputedStyle(other).cursor === "pointer";
  return !(element instanceof HTMLLabelElement) && pointer(element) && !pointer(parentOf(element));
}

/** The control that a click on this element would work, or else the element itself. */
export function controlAround(element: Element): Element {
  const line = lineOf(element);
  const control = line.find((at) => isControl(at) || (at instanceof HTMLLabelElement && at.control));
  return control ?? line.find((at) => !(at instanceof SVGElement && at.ownerSVGElement)) ?? element;
}

export function labelsOf(element: Element): HTMLLabelElement[] {
  return "labels" in element && element.labels instanceof NodeList ? ([...element.labels] as HTMLLabelElement[]) : [];
}

/** The words that a person takes for a field's label, whether or not the markup ties them to it. */
export function labelOf(element: Element): string {
  const [label] = labelsOf(element);
  if (label) return tidy(visibleText(label, element)).slice(0, MAX_NAME);
  if (!isField(element)) return "";
  const trailing = element.matches("[type=checkbox], [type=radio]");
  for (const at of lineOf(element).slice(0, 3)) {
    let near = trailing ? at.nextSibling : at.previousSibling;
    while (near && !(near instanceof Element && near.matches("input, select, textarea")) && !near.textContent?.trim()) {
      near = trailing ? near.nextSibling : near.previousSibling;
    }
    if (!near) continue;
    const others = "input, select, textarea, button, a, h1, h2";
    if (near instanceof Element && (near.matches(others) || near.querySelector(others))) return "";
    const text = tidy(near instanceof Element ? visibleText(near) : near instanceof Text ? near.data : "");
    return text.length <= 60 ? text : "";
  }
  return "";
}

/** The accessible name, or for want of one the placeholder or the text on it. */
export function nameOf(element: Element): string {
  const name = tidy(computeAccessibleName(element, { computedStyleSupportsPseudoElements: false }));
  if (name) return name.slice(0, MAX_NAME);
  if (isField(element)) return tidy(element.getAttribute("placeholder") ?? "") || labelOf(element);
  if ((element.textContent?.length ?? 0) > 20 * MAX_NAME) return "";
  const text = visibleText(element);
  // A card is known by its first line. A whole region has no name.
  return text.length <= MAX_NAME && !text.includes("\n")
    ? text
    : isControl(element)
      ? (text.split("\n")[0] ?? "").slice(0, MAX_NAME)
      : "";
}

/** A name without the marks that labels and buttons carry: "Email *", "Name:", "Next →". */
export const bare = (name: string): string =>
  fold(name).replace(/^[\s\p{So}\p{Co}*+←‹«]+|[\s\p{So}\p{Co}*:→›»…]+$/gu, "") || fold(name);

export function testIdOf(element: Element): string {
  for (const name of ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"]) {
    const id = element.getAttribute(name);
    if (id) return id;
  }
  return "";
}
