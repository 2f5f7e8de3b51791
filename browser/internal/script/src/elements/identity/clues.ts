// All that could tell an element from its like. Go chooses which of it a recording keeps.

import { matches } from "../../native.ts";
import { isControl, isField, nameOf, testIdOf } from "../roles.ts";
import { ancestry, parentOf } from "../tree.ts";
import { isToggle } from "../widget.ts";
import { colorOf, heldValueOf, marksOf } from "./looks.ts";
import { alike, type ClueKind, clueReaders, isInSameLayer } from "./match.ts";
import type { Picked } from "./pick.ts";
import { boxAround, buttonLinesOf, isSection, linesAround, linesOf, rowAround, standsAlone } from "./rows.ts";
import { isShape, nodeAround, nodeLabelOf } from "./shapes.ts";
import { hasLine, hasWords, loosened, steadier, steady, steadyName, uncounted } from "./steady.ts";
import { baseTarget, hasGuessedName, nameAs, type Target, thingsAround, wordsNear } from "./target.ts";

/** The fields are those of browser.Clue. */
interface Clue {
  kind: ClueKind;
  text: string;
  essential: boolean;
  shared: number[];
}

/** The fields are those of browser.Likeness. */
export interface Likeness {
  base: Target;
  count: number;
  index: number;
  siblings: number[];
  inSection: boolean;
  loneCard: string[];
  clues: Clue[];
}

type Offer = [kind: ClueKind, text: string, essential?: boolean];

/** How many clues of one kind are tried. Each is compared with every alike element. */
const MAX_CLUES = 24;

/** Lines with words come first, without their times, ids, counts and prices. Then come all, as they stand. */
function inOrderOfWorth(lines: string[]): string[] {
  const forms = (line: string): string[] => [uncounted(loosened(line)), steadier(loosened(line)), steadier(line)];
  return [...new Set([...lines.filter(hasWords).flatMap(forms), ...lines])].slice(0, MAX_CLUES);
}

/** Whether an element needs its row's title even when it has no like. One that is the title, or has a label, does not. */
function needsTitle(element: Element, base: Target): boolean {
  const row = rowAround(element);
  if (
    !row ||
    (isField(element) && base.name && nameOf(element) !== "" && !hasGuessedName(element) && !matches(row, "tr, li"))
  ) {
    return false;
  }
  // A room or an order may go by its number alone.
  if (/^#?\d{3,}$/.test(base.name ?? "") && linesOf(row)[0] === base.name) return false;
  const title = linesOf(row).find(hasWords);
  return title === linesOf(row, element).find(hasWords) && title !== base.name && !isInEveryRow(title ?? "", row);
}

/** Whether the rows on either side have a line too, as they have "* words" where a field stands in the title's place. */
function isInEveryRow(line: string, row: Element): boolean {
  const form = (text: string): string => uncounted(loosened(text));
  const others = [row.previousElementSibling, row.nextElementSibling].filter((other) => other !== null);
  return (
    form(line) !== line && others.length > 0 && others.every((other) => linesOf(other).map(form).includes(form(line)))
  );
}

function rowOffers(element: Element, base: Target, all: Element[], own: string[]): Offer[] {
  const row = rowAround(element);
  if (all.length === 1 && !needsTitle(element, base)) return [];
  const lines = own.filter((line) => !row || !buttonLinesOf(row).has(line));
  const title = lines.find(hasWords);
  const isTitle = (line: string): boolean => title !== undefined && line === uncounted(loosened(title));
  const offers = inOrderOfWorth(own).map((line): Offer => ["row", line, isTitle(line) && row !== undefined]);
  return offers.sort((a, b) => Number(b[2]) - Number(a[2]));
}

/** The thing that an element is a part of, if it means nothing without it. */
function ownerOf(element: Element, base: Target, hasRow: boolean): string | undefined {
  if (isShape(element)) return base.name ? undefined : nodeLabelOf(element);
  const inControl = !base.name && ancestry(parentOf(element)).some(isControl);
  return !hasRow && (inControl || needsTitle(element, base)) ? thingsAround(element).find(hasWords) : undefined;
}

/** Whether colour is what the elements are about. Where only one stands out, it shows a state. */
function isPalette(element: Element, all: Element[]): boolean {
  const colors = new Set(all.map(colorOf));
  const declared = /background|fill/.test(element.outerHTML.match(/style="[^"]*"/g)?.join() ?? "");
  return colors.size > 2 || (colors.size === all.length && declared && !isShape(element));
}

/** The clues in the order in which a person would use them. */
function offersFor(element: Element, base: Target, all: Element[], rowLines: string[]): Offer[] {
  const rows = rowOffers(element, base, all, rowLines);
  const owner = ownerOf(
    element,
    base,
    rows.some(([, , essential]) => essential),
  );
  const nameless = !base.name && !base.test_id;
  const holdsData = isField(element) && !isToggle(element);
  const isChoice = nameless && matches(element, "[type=radio]");
  const isLoosePart = nameless && isShape(element) && !owner;
  const palette = nameless && !base.icon && !holdsData && isPalette(element, all);
  const value: Offer = ["value", heldValueOf(element), isChoice];
  const color: Offer = ["color", colorOf(element), palette && !isShape(element)];
  const marks = marksOf(element).map((mark): Offer => ["marks", mark]);
  return [
    ["in", owner ? steadier(loosened(owner)) : "", true],
    ...rows,
    ...marks.slice(0, testIdOf(element) ? 1 : 0),
    ...(holdsData ? [] : [value]),
    ...(palette ? [color] : []),
    ...inOrderOfWorth(thingsAround(element)).map((text): Offer => ["in", text]),
    ...inOrderOfWorth(wordsNear(element)).map((text, index): Offer => ["near", text, isLoosePart && index === 0]),
    ...(holdsData ? [value] : []),
    ...marks.slice(0, MAX_CLUES),
    ...(nameless && !holdsData ? [color] : []),
  ];
}

/** Whether two alike elements differ only by their place in one thing, as the ports of a node do, or lead to one page. */
function isSibling(element: Element, other: Element, base: Target): boolean {
  if (element instanceof HTMLAnchorElement && /^[^#]/.test(element.getAttribute("href") ?? "")) {
    if (other instanceof HTMLAnchorElement && other.href === element.href && element.protocol !== "javascript:")
      return true;
  }
  const thingOf = (part: Element): Element | undefined =>
    isShape(part) ? nodeAround(part) : (rowAround(part) ?? (base.name ? undefined : boxAround(part)));
  return thingOf(element) === thingOf(other) && (thingOf(element) !== undefined || !base.name);
}

export function likenessOf({ element, role }: Picked): Likeness {
  const base = baseTarget(element, role);
  const name = nameAs(role, element);
  // Among the days of a calendar the date is the name, and among gift cards the price.
  const isOwn = (loose: string): boolean =>
    loose === name || alike({ ...base, name: loose }, false).every((other) => nameAs(role, other) === name);
  base.name = [steadyName(loosened(name)), steady(loosened(name)), steady(name)].find(isOwn) ?? name;
  const among = alike(base, false);
  const all = among.filter((other) => isInSameLayer(other, base));
  const isOther = (other: Element): boolean => !among.includes(other) && !ancestry(element).includes(other);
  base.exact = base.name !== "" && alike(base, true).some((other) => isOther(other) && isInSameLayer(other, base));

  const readers = clueReaders(among);
  const texts = new Map<ClueKind, string[][]>();
  const clues = offersFor(element, base, all, readers.row(element))
    .filter(([, text, essential]) => text && (essential || all.length > 1))
    .map(([kind, text, essential = false]): Clue => {
      const theirs = texts.get(kind) ?? all.map(readers[kind]);
      texts.set(kind, theirs);
      return { kind, text, essential, shared: theirs.flatMap((lines, index) => (hasLine(lines, text) ? index : [])) };
    });
  const siblings = all.flatMap((other, index) => (other === element || isSibling(element, other, base) ? index : []));
  const row = rowAround(element);
  const inSection = row !== undefined && isSection(row);
  const loneCard = row && all.length === 1 && standsAlone(row) ? linesAround(element) : [];
  return { base, count: all.length, index: all.indexOf(element), siblings, inSection, loneCard, clues };
}
