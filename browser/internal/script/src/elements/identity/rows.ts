// The row that an element is in, and the named things around that.

import { CARD_CLASS, HEADINGS, MARKED_ROWS } from "../../markup.ts";
import { matches, propertyOf } from "../../native.ts";
import { memo } from "../memo.ts";
import { accessibleName, isControl, nameOf, roleOf } from "../roles.ts";
import { visibleText } from "../text.ts";
import { ancestry, childrenOf, isRendered, parentOf } from "../tree.ts";
import { hasWords, MAX_LINE } from "./steady.ts";

const TITLES = `${HEADINGS}, legend`;
const REGIONS = /^(dialog|alertdialog|navigation|banner|contentinfo|complementary|main|menu|search)$/;
/** A button that ends a form or a step of one. No row of data has it. */
const LEADS_ON = /^(next|continue|proceed|submit|finish)\b/i;
/** A title that asks for something, or counts the steps of a form. */
const PROMPT = /^(choose|select|pick|(check|review|confirm) (the|your)) |^step \d|\?$/i;
/** A row's identity is in its first lines. */
const MAX_LINES = 60;

export const isRegion = (element: Element): boolean => REGIONS.test(roleOf(element));

/** The role of the landmark or dialog around an element. */
export const regionOf = memo((element: Element): string => {
  const parent = parentOf(element);
  if (!parent) return "";
  return isRegion(parent) ? roleOf(parent) : regionOf(parent);
}) as (element: Element) => string;

/** The lines of a row, its heading first. */
export function linesOf(row: Element, skip?: Element): string[] {
  const heading = row.querySelector(TITLES);
  const lines = (heading ? [heading, row] : [row]).flatMap((part) => visibleText(part, skip, true).split("\n"));
  const named = [...row.querySelectorAll("img[alt], input[type=text], input:not([type])")].filter(
    (part) => part !== skip,
  );
  const extra = named.map((part) => (part instanceof HTMLInputElement ? part.value : (part.getAttribute("alt") ?? "")));
  return [...new Set([...lines, ...extra].filter(Boolean).map((line) => line.slice(0, MAX_LINE)))].slice(0, MAX_LINES);
}

const allLinesOf = memo((row: Element) => linesOf(row));

const outlineOf = memo((element: Element): string => {
  const tags = [...propertyOf(element, "children")].map(({ localName }) => localName);
  return `${element.localName} ${element.getAttribute("class")} ${tags}`;
});

/** Whether two boxes of one class open with a heading. One may hold a form where the other has a button. */
const areTitledAlike = (a: Element, b: Element): boolean =>
  Boolean(a.getAttribute("class")) &&
  a.getAttribute("class") === b.getAttribute("class") &&
  [a, b].every((box) => matches(box.firstElementChild, TITLES));

const areBuiltAlike = (a: Element, b: Element): boolean => outlineOf(a) === outlineOf(b);

const hasTwin = (element: Element, areAlike: (a: Element, b: Element) => boolean): boolean =>
  propertyOf(element, "children").length > 1 &&
  [element.previousElementSibling, element.nextElementSibling].some((other) => other && areAlike(element, other));

const isRow = memo(
  (element: Element): boolean =>
    matches(element, MARKED_ROWS) ||
    CARD_CLASS.test(element.getAttribute("class") ?? "") ||
    hasTwin(element, areBuiltAlike) ||
    hasTwin(element, areTitledAlike),
);

/** Whether a row is a card that is no part of a list. */
export const standsAlone = (row: Element): boolean =>
  !matches(row, `${MARKED_ROWS}, [data-id], [data-key]`) && !hasTwin(row, areBuiltAlike);

/** Whether a row is only a form, a question or a list that is styled as a card. Its title is a caption such as "New guest". */
export function isSection(row: Element): boolean {
  if (!standsAlone(row)) return false;
  const asks = PROMPT.test(allLinesOf(row)[0] ?? "") || [...buttonLinesOf(row)].some((line) => LEADS_ON.test(line));
  return asks || row.querySelectorAll("label").length > 1 || [...row.querySelectorAll("*")].filter(isRow).length > 1;
}

/** The title of a card or of a board's column that has neither role nor name, or else nothing. */
export const panelTitle = memo((element: Element): string => {
  if (roleOf(element) || !isRow(element) || (nameOf(element) && !isControl(element))) return "";
  return allLinesOf(element).find(hasWords) ?? "";
});

/** The words on a row's buttons, which say what can be done with it and not which row it is. */
export const buttonLinesOf = memo(
  (row: Element) => new Set([...row.querySelectorAll("button, [role=button]")].flatMap((button) => allLinesOf(button))),
);

/** The lines that may name a row. A bar of buttons has none, though it may be marked up as a row. */
const titlesOf = memo((row: Element) =>
  allLinesOf(row).filter((line) => hasWords(line) && !buttonLinesOf(row).has(line)),
);

/** The nearest row around an element that has words besides the element's own. */
export const rowAround = memo((element: Element): Element | undefined => {
  const own = allLinesOf(element);
  return ancestry(parentOf(element)).find((at) => isRow(at) && titlesOf(at).some((line) => !own.includes(line)));
});

/** The nearest box around an element that has other words, such as a diagram's node that no markup shows to be one. */
export const boxAround = memo((element: Element): Element | undefined => {
  const own = allLinesOf(element);
  return ancestry(parentOf(element)).find((at) => titlesOf(at).some((line) => !own.includes(line)));
});

/** The title of the row that an element is in, unless the element is that title. */
export function rowTitleOf(element: Element): string[] {
  const row = rowAround(element);
  return row
    ? titlesOf(row)
        .slice(0, 1)
        .filter((title) => !allLinesOf(element).includes(title))
    : [];
}

/** The lines of the row that an element is in, or for want of one of the nearest box with other words. */
export function linesAround(element: Element): string[] {
  const row = rowAround(element) ?? ancestry(parentOf(element)).find((at) => linesOf(at, element).some(hasWords));
  return row ? linesOf(row, element).filter((line) => !buttonLinesOf(row).has(line)) : [];
}

/** Finds the row that each of some alike elements has to itself, and returns its lines. */
export function rowLinesAmong(alike: readonly Element[]): (element: Element) => string[] {
  const held = new Map<Element, number>();
  for (const element of alike) {
    for (const at of ancestry(parentOf(element))) held.set(at, (held.get(at) ?? 0) + 1);
  }
  return (element) => {
    const own = ancestry(parentOf(element)).filter((at) => (held.get(at) ?? 0) <= 1);
    const marked = own.some(isRow) ? rowAround(element) : undefined;
    // Where no markup shows the rows, each is as much as holds only one of the elements.
    const unmarked = (): Element | undefined =>
      alike.length > 1 ? own.at(-1) : own.find((at) => linesOf(at, element).some(hasWords));
    const row = marked && own.includes(marked) ? marked : unmarked();
    return row ? linesOf(row, element) : [];
  };
}

/** The heading that each child of an element stands under, if one of the children before it is or opens with one. */
const headingsWithin = memo((parent: Element): Map<Element, string> => {
  const headings = new Map<Element, string>();
  let heading = "";
  for (const child of childrenOf(parent)) {
    if (!(child instanceof Element) || !isRendered(child)) continue;
    headings.set(child, heading);
    if (isCaption(child)) heading = allLinesOf(child)[0] ?? heading;
  }
  return headings;
});

/** Whether an element names the siblings after it: a heading, a bar that holds one, or a row that spans its table. */
function isCaption(element: Element): boolean {
  if (matches(element, `${TITLES}, caption, summary, dt, figcaption`)) return true;
  if (matches(element, "tr"))
    return propertyOf(element, "children").length === 1 && element.querySelector(":scope > [colspan]") !== null;
  return !isRow(element) && element.querySelectorAll(TITLES).length === 1 && titlesOf(element).length === 1;
}

/** What an element and those around it are called or stand under, the nearest first. */
const captionsOf: (element: Element) => string[] = memo((element: Element): string[] => {
  const parent = parentOf(element);
  if (!parent) return [];
  const stated = matches(parent, "[aria-label], [aria-labelledby]") ? accessibleName(parent) : "";
  const title = isRow(parent) || isControl(parent) ? titlesOf(parent)[0] : "";
  const region = isRegion(parent) ? `<${roleOf(parent)}>` : "";
  const own = [headingsWithin(parent).get(element), stated, title, region];
  return [...own.filter((text): text is string => Boolean(text)), ...captionsOf(parent)];
});

/** The words of the things around an element: its row's, and the titles of its cards, groups and sections. */
export function contextOf(element: Element): string[] {
  const row = rowAround(element);
  const own = allLinesOf(element);
  const lines = row ? titlesOf(row).filter((line) => !own.includes(line)) : [];
  const box = row || own.length > 0 ? undefined : boxAround(element);
  const title = box ? titlesOf(box) : lines;
  return [...new Set([...title.slice(0, 1), ...captionsOf(element), ...lines])];
}
