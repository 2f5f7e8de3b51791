// A widget is a field as a person sees it. The element that holds its role is often hidden, tiny or transparent,
// inside a box that is drawn for it, or beside the widget that has replaced it.

import { isWithin, matches } from "../native.ts";
import { memo } from "./memo.ts";
import { borderedSides, hasBackground, hasShadow } from "./paint.ts";
import { isField, labelsOf, roleOf } from "./roles.ts";
import { ancestry, childrenOf, contains, isRendered, parentOf, rectOf, referenced, styleOf } from "./tree.ts";
import { isOpaque, isVisible } from "./visibility.ts";

/** How many times a library may wrap an input within the box that it draws. Slots count too. */
const WRAPPERS = 5;
/** In pixels. What is taller is a form or a panel, even if it holds several lines of chosen items. */
const TALLEST_BOX = 160;
const LIST_ROLES = /^(listbox|menu|tree|grid)$/;

export const isToggle = (element: Element): boolean =>
  /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/.test(roleOf(element));

/** Whether the element says that it opens a list to choose from. */
export const opensList = (element: Element): boolean =>
  roleOf(element) === "combobox" ||
  element.ariaHasPopup === "listbox" ||
  (roleOf(element) === "listbox" && element.hasAttribute("aria-expanded"));

/** Whether the element opens a list, or is where one types in something that does. */
export const isDropdown = (element: Element): boolean =>
  opensList(element) ||
  (element instanceof HTMLInputElement && /^(text|search)$/.test(element.type) && isWithin(element, "[role=combobox]"));

/** Whether a list only shows what has been chosen, inside a dropdown's box. */
export const showsChoices = (list: Element): boolean =>
  list.querySelector("[role=option]:not([aria-selected=true])") === null;

/** Whether the element is the frame of a rich-text editor, in which the whole body is written. */
export const isEditorFrame = (element: Element): element is HTMLIFrameElement =>
  element instanceof HTMLIFrameElement && element.contentDocument?.body?.isContentEditable === true;

/** Whether a step can give the element a value, or check it. */
export const takesValue = (element: Element): boolean =>
  isField(element) ||
  isToggle(element) ||
  isDropdown(element) ||
  isEditorFrame(element) ||
  element.hasAttribute("aria-pressed");

/** Whether the element only carries a widget's value into a form. */
export const isTwin = (element: Element): boolean =>
  matches(element, "input[type=hidden]") ||
  (matches(element, "input, select, textarea") && element.ariaHidden === "true" && !isOpaque(element));

/** The outermost fields that are drawn in an element, but for those in lists. More than two are not looked for. */
const fieldsIn = memo((element: Element): Element[] => {
  if (!isRendered(element) || isTwin(element)) return [];
  if (element instanceof HTMLSelectElement && !isVisible(element)) return [];
  if (isEditorFrame(element) || isDropdown(element)) return [element];
  if (LIST_ROLES.test(roleOf(element))) return [];
  if (isField(element)) return [element];
  const found: Element[] = [];
  for (const child of childrenOf(element)) {
    if (child instanceof Element && found.length < 2) found.push(...fieldsIn(child));
  }
  return found;
});

/** The ancestors of a field that hold no other field, nearest first. */
export function wrappersOf(field: Element): Element[] {
  const ancestors = ancestry(parentOf(field)).slice(0, WRAPPERS);
  const isOwn = (other: Element): boolean => contains(other, field);
  const shared = ancestors.findIndex((at) => !fieldsIn(at).every(isOwn));
  return shared < 0 ? ancestors : ancestors.slice(0, shared);
}

function isDrawnBox(element: Element): boolean {
  if (!isOpaque(element)) return false;
  const parent = parentOf(element);
  const { cursor } = styleOf(element);
  const invites = /^(text|pointer)$/.test(cursor) && parent !== null && styleOf(parent).cursor !== cursor;
  const painted = borderedSides(element) > 0 || hasShadow(element);
  // An input has a cursor of its own, and often the background of its box.
  return element instanceof HTMLInputElement ? painted : painted || invites || hasBackground(element);
}

/** The box that is drawn for a dropdown. It shows what has been chosen. */
export const boxOf = memo((field: Element): Element => {
  if (!(field instanceof HTMLInputElement) || !isDropdown(field) || isDrawnBox(field)) return field;
  const wrappers = wrappersOf(field).filter((at) => isVisible(at) && rectOf(at).height <= TALLEST_BOX);
  const lined = (at: Element): boolean => isDropdown(at) || borderedSides(at) > 0 || hasShadow(at);
  const holdsLabel = (at: Element): boolean => labelsOf(field).some((label) => contains(at, label));
  const box = wrappers.find((at) => lined(at) && !holdsLabel(at)) ?? wrappers.find(isDrawnBox);
  return box ?? (isOpaque(field) ? field : (wrappers[0] ?? field));
});

/** What a person sees and clicks to use the element, which for a field may be its box or its label. */
export const surfaceOf = memo((element: Element): Element => {
  if (!(element instanceof HTMLInputElement) || isTwin(element)) return element;
  if (isDropdown(element) && isRendered(element) && !isWide(element)) return boxOf(element);
  if (isVisible(element)) return element;
  const label = labelsOf(element).find(isVisible);
  if (label && (isToggle(element) || element.type === "file" || element.type === "color")) return label;
  if (!isRendered(element) || styleOf(element).visibility !== "visible") return element;
  if (!isToggle(element) && element.type !== "range") return element;
  const [wrapper] = wrappersOf(element).filter(isVisible);
  return wrapper && isOpaque(wrapper) && rectOf(wrapper).height <= TALLEST_BOX && showsOnlyByWrapper(element)
    ? wrapper
    : element;
});

/** In pixels. A search input that grows with what is typed starts narrower than this. */
const NARROWEST_INPUT = 24;

const isWide = (input: Element): boolean => isOpaque(input) && rectOf(input).width >= NARROWEST_INPUT;

/** Whether an input is out of sight by its own style, and not because it is in something closed. */
function showsOnlyByWrapper(input: Element): boolean {
  const parent = parentOf(input);
  return parent !== null && (isVisible(parent) || rectOf(parent).width <= 1 || styleOf(parent).display === "contents");
}

/** Whether a person can find the element on the page. */
export const isShown = (element: Element): boolean => isVisible(surfaceOf(element));

/** The widget or the editor's frame that stands in for a hidden select, textarea or input. */
export const standInOf = memo((hidden: Element): Element | undefined => {
  if (!matches(hidden, "select, textarea, input:not([type=file])") || isShown(hidden)) return undefined;
  const suits = (other: Element): boolean => {
    if (other === hidden || !isShown(other) || isToggle(hidden) !== isToggle(other)) return false;
    if (hidden instanceof HTMLSelectElement) return isDropdown(other) && !(other instanceof HTMLSelectElement);
    if (hidden instanceof HTMLTextAreaElement) return !matches(other, "input, select") && !isDropdown(other);
    return isTwin(hidden) || isDropdown(other);
  };
  const around = ancestry(parentOf(hidden)).slice(0, WRAPPERS).find(isDropdown);
  if (around) return suits(around) ? around : undefined;
  // A field with a label of its own is another field.
  const beside = [hidden.nextElementSibling, hidden.previousElementSibling].flatMap((near) => near ?? []);
  const fields = beside.flatMap((near) => editorsIn(near, hidden));
  return fields.find((other) => suits(other) && labelsOf(other).length === 0);
});

/** An editor has a toolbar with fields of its own, so for a textarea only the place to write counts. */
function editorsIn(near: Element, hidden: Element): Element[] {
  if (!(hidden instanceof HTMLTextAreaElement)) return fieldsIn(near).slice(0, 1);
  const editors = "iframe, textarea, [contenteditable]:not([contenteditable=false])";
  return matches(near, editors) ? [near] : [...near.querySelectorAll(editors)];
}

/** The field that is meant by a selector or a test id, which is often on a wrapper or on what a widget has replaced. */
export function fieldFor(element: Element): Element {
  if (takesValue(element) && isShown(element)) return element;
  const twin = isTwin(element) ? parentOf(element) : null;
  const [only, second] = fieldsIn(twin ?? element);
  return standInOf(element) ?? (only && !second ? only : element);
}

/** The element and those around and inside its box, any of which may carry a dropdown's ARIA attributes. */
function partsOf(field: Element): Element[] {
  const marked = boxOf(field).querySelectorAll("[aria-controls], [aria-owns], [aria-expanded]");
  return [field, ...wrappersOf(field).filter(isDropdown), ...marked];
}

/** The lists that a dropdown says are its own, open or not. */
export const popupsOf = (field: Element): Element[] =>
  partsOf(field).flatMap((part) => [...referenced(part, "aria-controls"), ...referenced(part, "aria-owns")]);

/** Whether a dropdown says that it is open, or undefined if it does not say. */
export function isExpanded(field: Element): boolean | undefined {
  const states = partsOf(field).flatMap((part) => part.ariaExpanded ?? []);
  return states.length > 0 ? states.includes("true") : undefined;
}

/** The open list of a dropdown. One of no size only speaks for the options that are drawn beside it. */
export function listOf(field: Element): Element | undefined {
  if (!isDropdown(field)) return roleOf(field) === "listbox" ? field : undefined;
  const drawn = (popup: Element): Element[] => {
    const around = isRendered(popup) ? ancestry(popup).slice(0, WRAPPERS).find(isOpaque) : undefined;
    return around && !contains(around, field) && !contains(boxOf(field), popup) ? [around] : [];
  };
  // A widget that names no list may hold it.
  const holder = wrappersOf(field).find(opensList) ?? field;
  const inside = [...holder.querySelectorAll("[role=listbox]")].filter((list) => !showsChoices(list));
  return popupsOf(field).flatMap(drawn)[0] ?? popupsOf(field).find(isOpaque) ?? inside.findLast(isOpaque);
}
