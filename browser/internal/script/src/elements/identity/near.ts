// The words that stand near an element, by where they are drawn.

import { matches } from "../../native.ts";
import { memo } from "../memo.ts";
import { isField } from "../roles.ts";
import { ancestry, childrenOf, isRendered, parentOf, rectOf, styleOf } from "../tree.ts";
import { isToggle } from "../widget.ts";
import { tidy } from "../words.ts";
import { excerpt } from "./steady.ts";

/** How many wrappers may lie between a slot and the grid that has its headings. */
const GRID_DEPTH = 8;

/** The page's pieces of text in order, and for each element the range of those that are in it. */
const textIndex = memo(() => {
  const texts: Text[] = [];
  const ranges = new Map<Element, [start: number, end: number]>();
  const visit = (element: Element, labels: boolean): void => {
    const start = texts.length;
    const isLabel = labels && !matches(element, "button, select, textarea, [role=button]");
    for (const child of childrenOf(element)) {
      if (child instanceof Element && isRendered(child)) visit(child, isLabel);
      if (child instanceof Text && isLabel && child.data.trim() && styleOf(element).visibility === "visible")
        texts.push(child);
    }
    ranges.set(element, [start, texts.length]);
  };
  visit(document.documentElement, true);
  return { texts, ranges };
});

export function textsIn(element: Element): Text[] {
  const { texts, ranges } = textIndex();
  return texts.slice(...(ranges.get(element) ?? [0, 0]));
}

export const textRect = memo((text: Text): DOMRect => {
  const range = new Range();
  range.selectNodeContents(text);
  return range.getBoundingClientRect();
});

export const wordsOf = (text: Text | undefined): string => (text ? excerpt(tidy(text.data)) : "");

export const middleOf = ({ x, y, width, height }: DOMRect): DOMPoint => new DOMPoint(x + width / 2, y + height / 2);

/** The shortest way from one box to another. */
export function gapBetween(a: DOMRect, b: DOMRect): number {
  return Math.hypot(Math.max(0, a.left - b.right, b.left - a.right), Math.max(0, a.top - b.bottom, b.top - a.bottom));
}

/** The text just before an element, or that just after it if it is on the same line and nearer. */
export function labelBeside(element: Element): string {
  const { texts, ranges } = textIndex();
  const [start = 0, end = 0] = ranges.get(element) ?? [];
  const [before, after] = [texts[start - 1], texts[end]];
  const box = rectOf(element);
  const isOnLine = (text: Text): boolean => textRect(text).top < box.bottom && box.top < textRect(text).bottom;
  if (!after || !isOnLine(after) || (isField(element) && !isToggle(element))) return wordsOf(before);
  const nearer = !before || !isOnLine(before) || gapBetween(textRect(after), box) < gapBetween(textRect(before), box);
  return wordsOf(nearer ? after : before);
}

/** The first text of a grid in each stretch of its width or height. Slots in one line share the answer. */
const firstInLine = memo((grid: Element) =>
  memo((stretch: string): Text | undefined => {
    const [axis, from, to] = JSON.parse(stretch) as ["x" | "y", number, number];
    const other = axis === "x" ? "y" : "x";
    const middle = (text: Text): DOMPoint => middleOf(textRect(text));
    const inLine = textsIn(grid).filter((text) => from <= middle(text)[axis] && middle(text)[axis] < to);
    return inLine.sort((a, b) => middle(a)[other] - middle(b)[other])[0];
  }),
);

/** The headings above and to the left of a slot, in a grid that is not marked up as a table. */
export function gridHeadingsOf(slot: Element): string[] {
  const { left, right, top, bottom } = rectOf(slot);
  for (const grid of ancestry(parentOf(slot)).slice(0, GRID_DEPTH)) {
    const column = firstInLine(grid)(JSON.stringify(["x", left, right]));
    const row = firstInLine(grid)(JSON.stringify(["y", top, bottom]));
    if (column && row && textRect(column).bottom <= top + 1 && textRect(row).right <= left + 1) {
      return [wordsOf(column), wordsOf(row)];
    }
  }
  return [];
}
