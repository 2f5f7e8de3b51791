// Finding a recorded target again. Each filter looks at an element once, so the time is linear in the page's size.

import { matches } from "../../native.ts";
import { isControl, isField, labelOf, nameOf, roleOf, testIdOf } from "../roles.ts";
import { columnNamesOf } from "../table.ts";
import { visibleText } from "../text.ts";
import { ancestorsOf, ancestry, innermost, parentOf, renderedElements, styleOf } from "../tree.ts";
import { isDropdown, isShown, isToggle } from "../widget.ts";
import { fold } from "../words.ts";
import { colorOf, heldValueOf, hintOf, iconOf, marksOf } from "./looks.ts";
import { regionOf, rowLinesAmong } from "./rows.ts";
import { isShape } from "./shapes.ts";
import { hasLine, isCutFrom, loosened, steady, steadyName, unpunctuated } from "./steady.ts";
import { nameAs, ownNameOf, PANEL, SHAPE, type Target, TEXT, thingsAround, unnumbered, wordsNear } from "./target.ts";

/** Roles that a person does not tell apart, so that one may become another. */
const KINDS = [
  /^(button|link|menuitem|tab|text|)$/,
  /^(textbox|searchbox|spinbutton)$/,
  /^(checkbox|switch|menuitemcheckbox)$/,
  /^(radio|menuitemradio)$/,
];

const tagOf = (hint = ""): string => hint.split(" ")[0] ?? "";

function hasRole(element: Element, { role = "", hint }: Target): boolean {
  if (role === SHAPE) return isShape(element) && styleOf(element).pointerEvents !== "none";
  if (role === TEXT) return element.localName === tagOf(hint);
  return roleOf(element) === role || (role === PANEL && !roleOf(element));
}

function isOfKind(element: Element, target: Target): boolean {
  const role = target.role ?? "";
  if (role === "combobox") return isDropdown(element);
  if (role === TEXT) return !isField(element);
  const kind = KINDS.find((roles) => roles.test(role));
  // Plain words do not stand in for a button: they may be the heading that is left when it has gone.
  const works = isControl(element) || isToggle(element);
  return hasRole(element, target) || (kind?.test(roleOf(element)) === true && works);
}

function hasHint(element: Element, hint = ""): boolean {
  const [tag, name] = hint.split(" .");
  const byClass = name !== undefined && element.localName === tag && element.classList.contains(name);
  return byClass || hintOf(element) === hint || unnumbered(hintOf(element)) === hint;
}

/** Says whether an element has the target's name, once both are spelled in one way. */
function nameTest(target: Target, spell: (name: string) => string): (element: Element) => boolean {
  const { role = "", name = "", test_id, column, hint } = target;
  if (!name) {
    const fits = (element: Element): boolean =>
      test_id ? testIdOf(element) === test_id : Boolean(column) || hasHint(element, hint);
    return (element) => fits(element) && !(role === SHAPE ? nameAs(role, element) : ownNameOf(element));
  }
  const wanted = spell(name);
  const fitsStars = (own: string): boolean => [steady, steadyName].some((strip) => spell(strip(own)) === wanted);
  const is = (own: string): boolean =>
    spell(own) === wanted || (name.includes("*") && [own, loosened(own)].some(fitsStars)) || isCutFrom(own, name);
  // Naming every element of a large page is slow, and most lack the words.
  const word = role === "" || role === TEXT ? /[a-z]{2,}/.exec(name.toLowerCase())?.[0] : undefined;
  const lacksWord = (element: Element): boolean =>
    word !== undefined &&
    !matches(element, "[aria-label], [title], [aria-labelledby], svg, slot") &&
    element.shadowRoot === null &&
    !element.textContent?.toLowerCase().includes(word);
  const byOwnRole = (element: Element): boolean => role === roleOf(element) || role === "";
  return (element) => !lacksWord(element) && (is(nameAs(role, element)) || (byOwnRole(element) && is(nameOf(element))));
}

/** Counts a wrapper and what it wraps once: a control stands for its words, and words for the boxes around them. */
function withoutWrappers(elements: Element[], { role = "", name }: Target): Element[] {
  const all = new Set(elements);
  const isInside = (element: Element, counts: (outer: Element) => boolean): boolean =>
    ancestry(parentOf(element)).some((outer) => all.has(outer) && counts(outer));
  if (role === PANEL) return elements.filter((element) => !isInside(element, () => true));
  if (role === TEXT) return innermost(elements);
  if (role || !name) return elements;
  const wrappers = ancestorsOf(elements);
  return elements.filter((element) => !isInside(element, isControl) && (isControl(element) || !wrappers.has(element)));
}

/** The elements that are what the target is, wherever they are. Loosely, its role and punctuation may differ. */
export function alike(target: Target, loosely: boolean): Element[] {
  const { text, column, icon } = target;
  const hasName = nameTest(target, loosely ? unpunctuated : fold);
  const found = renderedElements().filter(
    (element) =>
      (loosely ? isOfKind(element, target) : hasRole(element, target)) &&
      hasName(element) &&
      (!text || hasLine([visibleText(element)], text)) &&
      (!column || hasLine(columnNamesOf(element), column)) &&
      (!icon || iconOf(element) === icon) &&
      isShown(element),
  );
  return withoutWrappers(found, target);
}

/** A dialog's "Delete" is not the page's, which is all that there is until the dialog opens. */
export function isInSameLayer(element: Element, { hint, region = "" }: Target): boolean {
  return !hint || regionOf(element).endsWith("dialog") === region.endsWith("dialog");
}

/** For each kind of clue, the texts that an element answers to. */
export function clueReaders(among: readonly Element[]) {
  return {
    row: rowLinesAmong(among),
    in: thingsAround,
    near: wordsNear,
    value: (element: Element) => [heldValueOf(element)],
    color: (element: Element) => [colorOf(element)],
    marks: marksOf,
  };
}

export type ClueKind = keyof ReturnType<typeof clueReaders>;

function narrow(among: Element[], target: Target): Element[] {
  let found = among.filter((element) => isInSameLayer(element, target));
  // The only "Edit Ada Byron" needs no row to say whose it is.
  const isInName = (title: string): boolean =>
    among.length === 1 && ` ${target.name} `.includes(` ${title} `) && target.name !== title;
  for (const [kind, read] of Object.entries(clueReaders(among))) {
    const wanted = [target[kind as ClueKind] || []].flat().filter((clue) => kind !== "row" || !isInName(clue));
    const fits = (texts: string[]): boolean => wanted.every((clue) => hasLine(texts, clue));
    if (wanted.length > 0) found = found.filter((element) => fits(read(element)));
  }
  // With one more or fewer, the same place is another element.
  if (target.nth) return found.length === target.of ? found.slice(target.nth - 1, target.nth) : [];
  return settleTie(found, target);
}

function settleTie(tied: Element[], target: Target): Element[] {
  const preferences = [
    (element: Element) => testIdOf(element) === (target.test_id ?? ""),
    (element: Element) => Boolean(target.column) || labelOf(element) === (target.label || target.name),
    (element: Element) => regionOf(element) === (target.region ?? ""),
    (element: Element) => hasHint(element, target.hint),
  ];
  return preferences.reduce((left, fits) => (left.length > 1 && left.some(fits) ? left.filter(fits) : left), tied);
}

/** The elements that fit a target. One that is only of its kind counts if none has its role, and it is in the same region. */
export function elementsFitting(target: Target): Element[] {
  const found = narrow(alike(target, false), target);
  if (found.length > 0 || target.exact || !target.name) return found;
  return narrow(alike(target, true), target).filter((element) => regionOf(element) === (target.region ?? ""));
}
