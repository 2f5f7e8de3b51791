// Tables by their column headings. Libraries put the headings in a table of their own, or build both from divs.

import { matches } from "../native.ts";
import { memo } from "./memo.ts";
import { accessibleName, isField, roleOf } from "./roles.ts";
import { visibleText } from "./text.ts";
import { ancestry, childrenOf, isRendered, rectOf, renderedElements } from "./tree.ts";
import { fieldValue } from "./values.ts";
import { isVisible } from "./visibility.ts";
import { isShown } from "./widget.ts";
import { tidy } from "./words.ts";

/** How far above a table without headings its other half may be looked for. */
const SPLIT_DEPTH = 6;

export const isTable = (element: Element): boolean =>
  element.localName === "table" || /^(table|grid|treegrid)$/.test(roleOf(element));
export const isRow = (element: Element): boolean => element.localName === "tr" || roleOf(element) === "row";
export const isCell = (element: Element): boolean =>
  /^t[dh]$/.test(element.localName) || /^(cell|gridcell|columnheader|rowheader)$/.test(roleOf(element));

/** The outermost elements of a kind that are drawn inside another. */
function partsOf(outer: Element, isPart: (element: Element) => boolean): Element[] {
  return childrenOf(outer).flatMap((child) => {
    if (!(child instanceof Element) || !isRendered(child)) return [];
    return isPart(child) ? [child] : partsOf(child, isPart);
  });
}

const rowsOf = memo((table: Element) => partsOf(table, isRow));
export const cellsOf = memo((row: Element) => partsOf(row, isCell));

export const isHeadingRow = memo((row: Element): boolean => {
  if (!isRow(row)) return false;
  const heads = (cell: Element): boolean => roleOf(cell) === "columnheader" && cell.getAttribute("scope") !== "row";
  const filled = cellsOf(row).filter((cell) => heads(cell) || visibleText(cell) || cell.children.length > 0);
  const allHeads = filled.length > 0 && filled.every(heads);
  // A row of filters under the headings names nothing.
  return (allHeads || row.parentElement?.localName === "thead") && visibleText(row) !== "";
});

/** The heading rows that apply to a table, from the top down. */
const headingRowsOf = memo((table: Element): Element[] => {
  const leading = (rows: Element[]): Element[] => {
    const end = rows.findIndex((row) => !isHeadingRow(row));
    return end < 0 ? rows : rows.slice(0, end);
  };
  const own = leading(rowsOf(table));
  if (own.length > 0) return own;
  for (const around of ancestry(table).slice(1, SPLIT_DEPTH)) {
    const tables = partsOf(around, isTable);
    const rows = tables[tables.indexOf(table) - 1] ? rowsOf(tables[tables.indexOf(table) - 1] as Element) : undefined;
    if (rows) return rows.every(isHeadingRow) ? rows : [];
  }
  return [];
});

const headingText = (cell: Element): string => tidy(visibleText(cell)) || accessibleName(cell);

/** The heading cells above a cell, from the top down. */
function headingCellsOf(cell: Element): Element[] {
  const [row, table] = [ancestry(cell).find(isRow), ancestry(cell).find(isTable)];
  if (!row || !table || isHeadingRow(row)) return [];
  const { left, right } = rectOf(cell);
  const middle = (left + right) / 2;
  return headingRowsOf(table).flatMap((headings) => {
    // Columns that stick lie over others, so their order is a surer guide than their place.
    const inOrder =
      cellsOf(headings).length === cellsOf(row).length && !headings.querySelector("[colspan]:not([colspan='1'])");
    if (inOrder) return cellsOf(headings)[cellsOf(row).indexOf(cell)] ?? [];
    return cellsOf(headings).find((heading) => rectOf(heading).left <= middle && middle < rectOf(heading).right) ?? [];
  });
}

/** The headings of the column that an element is in. Under a heading for several columns, also the two together. */
export function columnNamesOf(element: Element): string[] {
  const cell = ancestry(element).find(isCell);
  const names = cell ? headingCellsOf(cell).map(headingText).filter(Boolean) : [];
  return names.length > 1 ? [...names.slice(-1), names.join(" ")] : names;
}

/** The text of a cell, or for want of any what its fields hold. */
export function cellText(cell: Element): string {
  const fields = (): Element[] => renderedElements(cell).filter((inner) => isField(inner) && isShown(inner));
  return tidy(visibleText(cell)) || fields().map(fieldValue).join(" ").trim();
}

export interface Table {
  columns: string[];
  /** Each has a text for every column. */
  rows: string[][];
}

/** The rows of a table that are not headings. */
export const bodyRowsOf = (table: Element): Element[] =>
  rowsOf(table).filter((row) => !isHeadingRow(row) && cellsOf(row).some(isVisible));

/** Whether a table is only the headings of the one that follows it. */
export function isHeadingHalf(table: Element, all: readonly Element[]): boolean {
  const [first] = rowsOf(table);
  return first !== undefined && all.some((other) => other !== table && headingRowsOf(other).includes(first));
}

export function readTable(table: Element): Table {
  const lowest = (cell: Element): Element | undefined => headingCellsOf(cell).at(-1);
  const headingRows = headingRowsOf(table);
  const spansOthers = (cell: Element, index: number): boolean =>
    index < headingRows.length - 1 && matches(cell, "[colspan]:not([colspan='1']), [aria-colspan]");
  const headings = headingRows.flatMap((row, index) => cellsOf(row).filter((cell) => !spansOthers(cell, index)));
  if (headingRows.length > 1) headings.sort((a, b) => rectOf(a).left - rectOf(b).left);
  const rows = bodyRowsOf(table).map((row) => {
    const cells = new Map(cellsOf(row).map((cell) => [lowest(cell), cell]));
    return headings.map((heading) => cells.get(heading)).map((cell) => (cell ? cellText(cell) : ""));
  });
  return { columns: headings.map(headingText), rows };
}
