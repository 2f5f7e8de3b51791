// The page as lines of text, for readers who work without a picture. Whatever the page wrote stands in quotes.

import { closest, matches, propertyOf } from "../native.ts";
import { aim } from "./aim.ts";
import { type Place, type Point, toScreen } from "./geometry.ts";
import { hintOf } from "./identity/looks.ts";
import { tooltipsOf } from "./names.ts";
import { refOf } from "./refs.ts";
import { isControl, isField, nameOf, roleOf, testIdOf, textBeside } from "./roles.ts";
import { cellsOf, cellText, isCell, isHeadingRow, isRow, isTable } from "./table.ts";
import { visibleText } from "./text.ts";
import { ancestorsOf, childrenOf, isRendered, parentOf, rectOf, renderedElements } from "./tree.ts";
import { fieldValue, isChecked, isEnabled, isMixed } from "./values.ts";
import { isOpaque, isTransparent, isVisible } from "./visibility.ts";
import { isShown, surfaceOf } from "./widget.ts";
import { tidy } from "./words.ts";

/** More than anybody reads. A last line says that the outline was cut. */
const MAX_LINES = 20_000;
/** A longer text ends in an ellipsis. */
const MAX_TEXT = 400;
const MAX_OPTIONS = 15;
const GROUPS = new Set(
  `navigation main banner contentinfo complementary search dialog alertdialog form table grid treegrid
  menu tablist listbox radiogroup tree alert status`.split(/\s+/),
);
const TYPES_OF_NOTE = /^(password|file|color|date|time|datetime-local|month|week)$/;

/** The fields are those of browser.OutlineLine. */
export interface Line {
  depth: number;
  text: string;
  inView: boolean;
  handle?: number;
  point?: Point;
}

const quote = (text: string): string => JSON.stringify(text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT)}…` : text);

const words = (...parts: unknown[]): string => parts.filter(Boolean).join(" ");

/** What tells a control without a name from the others: its tooltip, icon, address, test id or neighbour. */
function cluesTo(element: Element): string {
  const [tooltip] = tooltipsOf(element).map(tidy).filter(Boolean);
  const hint =
    hintOf(element).slice(element.localName.length).trim() || propertyOf(element, "id") || element.classList[0];
  const [testId, near] = [testIdOf(element), textBeside(element, false) || textBeside(element, true)];
  const clues = [
    tooltip && `tooltip ${quote(tooltip)}`,
    testId ? `test_id ${quote(testId)}` : hint && quote(hint),
    !tooltip && !testId && near && `beside ${quote(near)}`,
  ];
  return `(${["no name", ...clues].filter(Boolean).join(", ")})`;
}

function statesOf(element: Element): string {
  const says = (state: string): boolean => (element.getAttribute(`aria-${state}`) ?? "false") !== "false";
  const details = element.localName === "summary" ? closest(element, "details") : null;
  const expanded = details ? String(details.open) : element.ariaExpanded;
  return words(
    element instanceof HTMLInputElement && TYPES_OF_NOTE.test(element.type) && element.type,
    isMixed(element) ? "mixed" : !element.ariaSelected && !element.ariaPressed && isChecked(element) && "checked",
    ...["selected", "pressed", "current"].filter(says),
    expanded && (expanded === "true" ? "expanded" : "collapsed"),
    (matches(element, ":required") || says("required")) && "required",
    (matches(element, ":user-invalid") || says("invalid")) && "invalid",
    (matches(element, "input[readonly], textarea[readonly]") || says("readonly")) && "readonly",
    !isEnabled(element) && "disabled",
  );
}

function optionsOf(element: Element): string {
  if (!(element instanceof HTMLSelectElement)) return "";
  const labels = [...element.options].slice(0, MAX_OPTIONS).map(({ label }) => quote(label));
  const more = element.options.length - labels.length;
  return words("options", labels.join(", "), more > 0 && `and ${more} more`);
}

function describeControl(element: Element): string {
  const [name, value] = [nameOf(element), fieldValue(element)];
  const named = name ? quote(name) : cluesTo(element);
  return words(
    roleOf(element) || "clickable",
    named,
    value && `= ${quote(value)}`,
    statesOf(element),
    optionsOf(element),
  );
}

/** What a control shows that its name does not say, such as the rest of a card. */
function restOf(control: Element): string[] {
  if (isField(control) || roleOf(control) === "option") return [];
  const name = nameOf(control).toLowerCase();
  return linesOf(control).filter((line) => !name.includes(line.toLowerCase()));
}

const linesOf = (element: Element): string[] =>
  isTransparent(element) ? [] : visibleText(element).split("\n").filter(Boolean);

const isPicture = (element: Element): boolean => roleOf(element) === "img" && nameOf(element) !== "";

class Outliner {
  readonly lines: Line[] = [];
  private readonly place: Place;
  /** A grid's cells are read in their rows. */
  private readonly controls = new Set(renderedElements().filter((e) => isControl(e) && !isCell(e) && isShown(e)));
  private readonly aroundControls = ancestorsOf([...this.controls].filter(roleOf));
  private readonly aroundTables = ancestorsOf(renderedElements().filter(isTable));
  /** The elements that hold more than text. */
  private readonly structured = ancestorsOf(renderedElements().filter((e) => this.isNotable(e)));

  constructor(place: Place) {
    this.place = place;
  }

  private isNotable(element: Element): boolean {
    const role = roleOf(element);
    return this.controls.has(element) || role === "heading" || GROUPS.has(role) || isRow(element) || isPicture(element);
  }

  private add(depth: number, text: string, element: Element): Line {
    const [box, { clip }] = [toScreen(rectOf(surfaceOf(element)), this.place), this.place];
    const within = (from: number, size: number, start: number, length: number) =>
      from < start + length && from + size > start;
    const inView = within(box.x, box.width, clip.x, clip.width) && within(box.y, box.height, clip.y, clip.height);
    const line = { depth, text, inView };
    this.lines.push(line);
    return line;
  }

  private addControl(element: Element, depth: number): void {
    const line = this.add(depth, describeControl(element), element);
    line.handle = refOf(element);
    const { point, cover } = line.inView ? aim(element, this.place) : {};
    if (!cover) line.point = point;
  }

  /** Text that stands directly between controls. */
  private addLooseText(node: Text, depth: number): void {
    const [parent, text] = [parentOf(node), tidy(node.data)];
    const folded = parent instanceof HTMLDetailsElement && !parent.open;
    if (text && parent && !folded && isOpaque(parent)) this.add(depth, quote(text), parent);
  }

  visit(node: Node, depth: number): void {
    if (this.lines.length > MAX_LINES) return;
    if (node instanceof Text) this.addLooseText(node, depth);
    if (!(node instanceof Element) || !isRendered(node)) return;
    if (isRow(node) && !this.aroundTables.has(node)) {
      this.visitRow(node, depth);
    } else if (this.controls.has(node)) {
      this.visitControl(node, depth);
    } else if (roleOf(node) === "heading" && !this.aroundControls.has(node)) {
      for (const line of linesOf(node)) this.add(depth, `heading ${quote(line)}`, node);
    } else if (isPicture(node)) {
      if (isVisible(node)) this.add(depth, `img ${quote(nameOf(node))}`, node);
    } else if (this.structured.has(node) || GROUPS.has(roleOf(node))) {
      this.visitContainer(node, depth);
    } else if (!(node instanceof HTMLLabelElement && node.control)) {
      for (const line of linesOf(node)) this.add(depth, quote(line), node);
    }
  }

  private visitControl(control: Element, depth: number): void {
    this.addControl(control, depth);
    if (this.aroundControls.has(control) && !(control instanceof HTMLSelectElement)) {
      for (const child of childrenOf(control)) this.visit(child, depth + 1);
    } else {
      for (const line of restOf(control)) this.add(depth + 1, quote(line), control);
    }
  }

  private visitRow(row: Element, depth: number): void {
    const cells = cellsOf(row);
    if (!cells.some(isVisible)) return;
    const sorted = (cell: Element) =>
      /scending$/.test(cell.ariaSort ?? "") && `sorted ${cell.ariaSort === "ascending" ? "up" : "down"}`;
    const texts = cells.map((cell) => words(quote(cellText(cell)), sorted(cell))).join(" | ");
    const line = this.add(depth, words(isHeadingRow(row) ? "columns" : "row", texts, statesOf(row)), row);
    if (this.controls.has(row)) line.handle = refOf(row);
    for (const inner of renderedElements(row)) {
      if (inner !== row && this.controls.has(inner)) this.addControl(inner, depth + 1);
    }
  }

  private visitContainer(element: Element, depth: number): void {
    const [role, before] = [roleOf(element), this.lines.length];
    const label = element.ariaLabel ?? (role.endsWith("dialog") || isTable(element) ? nameOf(element) : "");
    const group = GROUPS.has(role) || role === "heading";
    if (group) this.add(depth, words(role, label && quote(label)), element);
    const isLabel = element instanceof HTMLLabelElement && element.control;
    const inner = group ? depth + 1 : depth;
    if (this.structured.has(element)) {
      for (const child of childrenOf(element)) if (!isLabel || child instanceof Element) this.visit(child, inner);
    } else {
      for (const line of linesOf(element)) this.add(inner, quote(line), element);
    }
    if (group && this.lines.length === before + 1) this.lines.pop(); // there was nothing in it
  }
}

/** Lists the page's text and controls, a line each. */
export function outline(place: Place): Line[] {
  const outliner = new Outliner(place);
  outliner.visit(document.body ?? document.documentElement, 0);
  const { lines } = outliner;
  if (lines.length <= MAX_LINES) return lines;
  return [...lines.slice(0, MAX_LINES), { depth: 0, text: `(cut: only ${MAX_LINES} lines are read)`, inView: true }];
}
