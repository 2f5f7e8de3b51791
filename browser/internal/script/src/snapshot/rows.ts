// Rows, cards and other items of a list, and the ids that their markup holds.

import { hasLetter } from "../letters.ts";
import { CARD_CLASS, HEADINGS, MARKED_ROWS } from "../markup.ts";
import { closest, isWithin, matches, propertyOf } from "../native.ts";
import { ancestry, childrenOf, classOf, DIALOGS, kindOf, tidy } from "./dom.ts";
import { refOf } from "./fields.ts";

export interface Attribute {
  name: string;
  value: string;
  /** The rows around it have the same, so it tells nothing of this one. */
  shared?: boolean;
}

/** The control that is pressed, or a row around it. */
export interface Pressed {
  /** For the control itself: "option", "submit", "button", "link" or "other". Empty for a row. */
  control: string;
  texts: string[];
  attributes: Attribute[];
  rank: number;
  field?: number;
  dialog?: boolean;
  form?: boolean;
}

const LISTED = `${MARKED_ROWS}, [draggable=true]`;
const ROWS = `${LISTED}, [data-id], [data-key]`;
const BARS = "nav, [role=navigation], [role=menu], [role=menubar], [role=tablist], [role=toolbar], thead";
const BUTTONS = "button, [role=button], [role=menuitem], summary, select, script, style";
const CONTROLS = `a[href], input, textarea, label, option, [role=option], [role=radio], [role=checkbox], [role=switch], [role=tab], [onclick], ${BUTTONS}`;
const CHOICES =
  "option, [role=option], [role=radio], [role=menuitemradio], [type=radio], [type=checkbox], [role=checkbox]";
/** The attributes that never hold an id. */
const PLAIN =
  /^(class|style|role|type|tabindex|d|points|viewBox|transform|[cr]?[xy][12]?|r|fill|stroke.*|width|height|title|alt|placeholder|aria-(?!controls|labelledby).*)$/;

/** A card within a column within a board is as deep as things are named. */
const MAX_ROWS_AROUND = 3;
/** How much of one row is read. Rows are small; what is larger is a whole region. */
const MAX_PARTS = 200;
const MAX_VALUE = 500;

/** Whether a neighbour is made as the element is. One of them may have a badge at either end. */
function hasTwin(element: Element): boolean {
  const sameEnd = (other: Element, end: "firstElementChild" | "lastElementChild"): boolean =>
    other[end]?.localName === element[end]?.localName;
  const sameClasses = (other: Element): boolean => classOf(element) !== "" && classOf(other) === classOf(element);
  const twin = (other: Element | null): boolean =>
    other !== null &&
    kindOf(other) === kindOf(element) &&
    (sameClasses(other) || sameEnd(other, "firstElementChild") || sameEnd(other, "lastElementChild"));
  const holdsParts = element.firstElementChild !== null && element.childNodes.length > 1;
  return holdsParts && (twin(element.previousElementSibling) || twin(element.nextElementSibling));
}

export function isRow(element: Element): boolean {
  if (matches(element, "td, th, label, button, [role=cell], [role=gridcell]")) return false;
  return matches(element, ROWS) || CARD_CLASS.test(classOf(element)) || hasTwin(element);
}

/** Whether a row is only a form that is styled as a card, and has no like beside it. */
function isLoneForm(row: Element): boolean {
  const isForm = (box: Element | null): boolean => box !== null && box.querySelectorAll("label").length > 1;
  return isForm(row) && !matches(row, ROWS) && !isForm(row.previousElementSibling) && !isForm(row.nextElementSibling);
}

function rankOf(row: Element): number {
  let rank = 0;
  for (let other = row.previousElementSibling; other; other = other.previousElementSibling) {
    if (other.localName === row.localName && !other.querySelector(":scope > th:last-child")) rank++;
  }
  return rank;
}

/** The element and what is in it, but for an inner row and the rows of an inner list. */
function partsOf(row: Element, inner?: Element): Element[] {
  const isInnerRow = (element: Element): boolean =>
    matches(element, LISTED) || (inner !== undefined && kindOf(element) === kindOf(inner) && isRow(element));
  const parts: Element[] = [];
  const visit = (element: Element): void => {
    if (parts.length >= MAX_PARTS || (element !== row && isInnerRow(element))) return;
    parts.push(element);
    for (const child of childrenOf(element)) if (child instanceof Element) visit(child);
  };
  visit(row);
  return parts;
}

/** Whether an element only names a field, as a form's label does. That of a checkbox names the thing itself. */
function namesAField(element: Element): boolean {
  const control = closest(element, "label")?.control;
  return control != null && !matches(control, CHOICES);
}

/** The words of some elements, a piece for each, with headings first. */
function textsIn(parts: Element[]): string[] {
  const [headings, others]: [string[], string[]] = [[], []];
  for (const part of parts) {
    if (namesAField(part)) continue;
    (isWithin(part, HEADINGS) ? headings : others).push(...ownTexts(part));
  }
  return [...new Set([...headings, ...others].map(tidy).filter(Boolean))];
}

/** A row's words. Those of its buttons are none of its data, unless it is all one button with several parts. */
function rowTexts(parts: Element[]): string[] {
  const texts = textsIn(parts.filter((part) => !isWithin(part, BUTTONS)));
  const buttons = parts.filter((part) => matches(part, BUTTONS));
  if (texts.length > 0 || buttons.length !== 1 || !matches(buttons[0], "button, [role=button]")) return texts;
  // Its bare text is the small print under a title.
  const inButton = textsIn([...parts.filter((part) => part !== buttons[0]), ...buttons]);
  return inButton.length > 1 ? inButton : [];
}

function ownTexts(element: Element): string[] {
  if (element instanceof HTMLInputElement) return element.type === "text" ? [element.value] : [];
  if (element instanceof HTMLImageElement) return [element.alt];
  // A framework may split one text into several nodes.
  const texts = [""];
  for (const child of childrenOf(element)) {
    if (child instanceof Text) texts[texts.length - 1] += child.data;
    else if (child instanceof Element) texts.push("");
  }
  return element.checkVisibility() ? texts : [];
}

/** The key that React or Vue knows a row by, which is mostly its id. */
function frameworkKey(row: Element): string {
  const fiberName = Object.keys(row).find((name) => name.startsWith("__reactFiber$"));
  const fiber = fiberName ? Reflect.get(row, fiberName) : undefined;
  const key = fiber?.key ?? (fiber?.return?.stateNode instanceof Element ? undefined : fiber?.return?.key);
  const found = key ?? Reflect.get(row, "__vnode")?.key;
  return typeof found === "string" || typeof found === "number" ? String(found) : "";
}

function attributesOf(parts: Element[]): Attribute[] {
  const found = parts.flatMap((part) => {
    const named = part.getAttribute("name");
    return [...propertyOf(part, "attributes")]
      .filter(({ name, value }) => !PLAIN.test(name) && value !== "" && value.length <= MAX_VALUE)
      .filter(({ name }) => name !== "value" || !matches(part, "[type=password]"))
      .map(({ name, value }) => ({
        name: name === "value" && named ? `value ${named.replace(/\d+/g, "*")}` : name,
        value,
      }));
  });
  const key = parts[0] ? frameworkKey(parts[0]) : "";
  return key ? [...found, { name: "key", value: key }] : found;
}

/** A row's attributes. Of those that several of its parts have, such as the slots of a calendar, only the pressed part's count. */
function rowAttributes(row: Element, parts: Element[], path: Element[]): Attribute[] {
  const onPath = attributesOf(path.filter((at) => parts.includes(at)));
  const taken = new Set(
    onPath.map(({ name }) => name).filter((name) => name.startsWith("data-") || name.startsWith("value")),
  );
  // The options of a list in the row are other things' ids.
  const all = attributesOf(parts.filter((part) => !matches(part, "option"))).filter(
    ({ name, value }) => !taken.has(name) || onPath.some((own) => own.name === name && own.value === value),
  );
  const neighbours = [row.previousElementSibling, row.nextElementSibling]
    .filter((other): other is Element => other?.localName === row.localName)
    .map((other) => attributesOf(partsOf(other)))
    .filter((theirs) => theirs.length > 0);
  const shared = ({ name, value }: Attribute): boolean =>
    neighbours.length > 0 &&
    neighbours.every((theirs) => theirs.some((one) => one.name === name && one.value === value));
  return all.map((attribute) => ({ ...attribute, shared: shared(attribute) }));
}

function kindOfControl(control: Element): string {
  if (matches(control, CHOICES)) return "option";
  if (matches(control, "[type=submit], button[name]")) return "submit";
  if (matches(control, "a[href]")) return "link";
  return matches(control, BUTTONS) ? "button" : "other";
}

function describeControl(path: Element[], target: Element): Pressed {
  const near = path.find((at) => matches(at, CONTROLS)) ?? target;
  const control = near instanceof HTMLLabelElement ? (near.control ?? near) : near;
  const isInput = control instanceof HTMLInputElement;
  const caption = isInput && /^(submit|button)$/.test(control.type) ? control.value : "";
  const words = isInput ? (control.labels?.[0]?.textContent ?? caption) : control.textContent;
  const isField =
    matches(control, "select, textarea, [contenteditable]") || (isInput && !matches(control, CHOICES) && !caption);
  const texts = isField ? [] : [words, control.ariaLabel, control.getAttribute("title")];
  return {
    control: kindOfControl(control),
    texts: texts.map((text) => tidy(text ?? "").slice(0, MAX_VALUE)).filter(Boolean),
    attributes: attributesOf([control]),
    rank: 0,
    field: refOf(control),
    dialog: path.some((at) => matches(at, DIALOGS)),
  };
}

/** The rows around an element, innermost first, and then the control that it is part of. */
export function pressedAt(target: Element): Pressed[] {
  const path = ancestry(target);
  const rows: Pressed[] = [];
  let inner: Element | undefined;
  for (const row of path) {
    if (rows.length === MAX_ROWS_AROUND) break;
    if (!isRow(row) || isWithin(row, BARS)) continue;
    const parts = partsOf(row, inner);
    if (parts.length >= MAX_PARTS || parts.some((part) => matches(part, "main, [role=main]"))) break;
    const texts = rowTexts(parts);
    if (!texts.some((text) => hasLetter(text) || /\d{3}/.test(text))) continue;
    rows.push({
      control: "",
      texts,
      attributes: rowAttributes(row, parts, path),
      rank: rankOf(row),
      form: isLoneForm(row),
    });
    inner = row;
  }
  return [...rows, describeControl(path, target)];
}
