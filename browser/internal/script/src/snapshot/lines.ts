// The page's text, a line for each block, with where each line stands.

import { hasLetter } from "../letters.ts";
import { HEADINGS } from "../markup.ts";
import { closest, matches, propertyOf } from "../native.ts";
import { childrenOf, classOf, DIALOGS, kindOf, tidy } from "./dom.ts";
import { FIELDS, type Field, readField, SWITCHES } from "./fields.ts";
import { isRow } from "./rows.ts";

/** Where a line stands. Inner elements start from a copy of their parent's. */
interface Setting {
  path: string;
  row: number;
  section: string;
  heading?: boolean;
  live?: boolean;
  toast?: boolean;
  alert?: boolean;
  styledAsError?: boolean;
  control?: boolean;
  struck?: boolean;
  dialog?: boolean;
  column?: string;
}

interface Line extends Setting {
  text: string;
  label?: string;
}

export interface Content {
  lines: Line[];
  rows: { parent: number; rank: number; look: number }[];
  fields: Field[];
  cut: boolean;
}

/** Far more than a page that a person can use has. */
const MAX_LINES = 50_000;
/** A line's path names this many of the elements around it. */
const PATH_STEPS = 4;
/** How far out the words that go with a bare number are looked for, and how many characters of them are kept. */
const LABEL_REACH = 3;
const MAX_LABEL = 40;

/** What holds no text of the page's own, or only the choices of a control. */
const SKIPPED =
  "script, style, noscript, template, iframe, [role=listbox], [role=combobox], [role=menu], [role=tooltip]";
const TOAST = /(^|[\s_-])(toast|toaster|snackbar|flash|notice|alert|banner|notistack)/i;
const ERROR =
  /(^|[\s_-])(errors?|errorlist|danger|destructive|invalid|fail(ed|ure)?|negative|critical)($|[\s_A-Z-])|Error/;
const TERM = /(^|[\s_-])(label|key|term|muted|caption)($|[\s_-])/i;
const LOOKS = ["class", "style", "fill", "alt", "aria-label", "data-state", "data-status", "disabled"];
const TITLES = `${HEADINGS}, caption, legend`;
const CONTROLS = "button, a, [role=button], label";

/** Whether a computed colour is a red, as that of an error's text or of its pale background is. */
function isRed(colour: string): boolean {
  const [red = 0, green = 0, blue = 0, alpha = 1] = colour.startsWith("rgb")
    ? (colour.match(/[\d.]+/g) ?? []).map(Number)
    : [];
  const lead = red - Math.max(green, blue);
  return alpha > 0 && lead > 20 && Math.abs(green - blue) < lead / 2;
}

function settingOf(element: Element, style: CSSStyleDeclaration, outer: Setting): Setting {
  // A class such as hover:text-danger is for another state than this.
  const names = `${classOf(element).replace(/\S*:\S*/g, "")} ${propertyOf(element, "id")}`;
  const step =
    kindOf(element) + (element.getAttribute("data-testid") ?? propertyOf(element, "id")).replace(/^.*\d.*$/, "");
  const setting = { ...outer, path: [...outer.path.split(" ").slice(1 - PATH_STEPS), step].join(" ") };
  const announces = (element.ariaLive ?? "off") !== "off" && element.role !== "log" && !element.querySelector("li, tr");
  setting.heading ||= matches(element, TITLES);
  setting.alert ||= matches(element, "[role=alert], [role=alertdialog], [aria-live=assertive]");
  setting.live ||= setting.alert || announces || matches(element, "[role=status], output");
  setting.toast ||= TOAST.test(names) || element.hasAttribute("data-sonner-toast");
  setting.struck ||= style.textDecorationLine.includes("line-through");
  setting.dialog ||= matches(element, DIALOGS);
  setting.column =
    headingOver(element) ?? termBefore(element) ?? (matches(element, "td, th") ? undefined : outer.column);
  if (matches(element, CONTROLS)) return { ...setting, styledAsError: false, control: true };
  // A utility class such as text-danger also colours prices and icons, so it counts only in a notice.
  const notice = setting.live || setting.toast;
  const marks = `${notice ? names : names.replace(/\S*(danger|destructive|negative|critical|fail)\S*/g, "")} `;
  const state = notice ? `${element.getAttribute("data-type")} ${element.getAttribute("data-variant")}` : "";
  setting.styledAsError ||= ERROR.test(marks + state) && element.childElementCount < PATH_STEPS;
  setting.styledAsError ||= notice && (isRed(style.color) || isRed(style.backgroundColor));
  return setting;
}

/** The heading over a cell, in a table whose rows have a cell for each heading. */
function headingOver(cell: Element): string | undefined {
  if (!(cell instanceof HTMLTableCellElement)) return undefined;
  const headings = closest(cell, "table")?.querySelector("tr");
  const fits =
    headings?.lastElementChild?.localName === "th" && headings.cells.length === cell.parentElement?.childElementCount;
  return fits ? tidy(headings.cells[cell.cellIndex]?.textContent ?? "").slice(0, MAX_LABEL) : undefined;
}

/** The label before a value: its term in a list of them, the heading of its row, or the first of a pair that is marked as a label. */
function termBefore(element: Element): string | undefined {
  const before = element.previousElementSibling;
  if (!before) return undefined;
  const isPair = !before.previousElementSibling && !element.nextElementSibling;
  const isTerm = matches(before, "dt") || (isPair && (matches(before, "th") || TERM.test(classOf(before))));
  return isTerm ? tidy(before.textContent).slice(0, MAX_LABEL).replace(/\s?:$/, "") : undefined;
}

/** Whether a text has words other than the code of a currency. */
const hasWords = (text: string): boolean => hasLetter(text.replace(/USD|EUR|GBP|CHF/g, ""));

/** The words that say what a bare number is, as "Total" in the cell before it. */
function labelNear(element: Element): string {
  let at: Element | null = element;
  for (let reach = 0; at && reach < LABEL_REACH; reach++, at = at.parentElement) {
    const before = matches(at, "dd") ? at.previousElementSibling?.textContent : "";
    const words = [at.ariaLabel, before, at.childElementCount < PATH_STEPS ? at.textContent : ""].find((text) =>
      hasWords(text ?? ""),
    );
    if (words) return tidy(words).slice(0, MAX_LABEL);
    if (matches(at, "tr, li")) break; // further out are the words of other rows
  }
  return "";
}

/** The words of an element that heads what follows it: a heading, or a bar with one. */
function headingIn(element: Element): string {
  const isBar = matches(element, "header") || /head|title/i.test(classOf(element));
  const heading = matches(element, TITLES) ? element : isBar ? (element.querySelector(TITLES) ?? element) : null;
  return tidy(heading?.textContent ?? "").slice(0, MAX_LABEL);
}

/** Adds to a checksum the attributes that decide how an element looks. */
function withLookOf(element: Element, sum: number): number {
  let next = sum;
  for (const name of LOOKS) {
    for (const char of element.getAttribute(name) ?? "") next = (Math.imul(next, 31) + char.charCodeAt(0)) | 0;
  }
  return next;
}

function isDrawn(element: Element, style: CSSStyleDeclaration): boolean {
  return style.display === "contents" || (element.checkVisibility() && style.opacity !== "0");
}

class Reader {
  readonly content: Content = { lines: [], rows: [], fields: [], cut: false };
  /** The line that is being put together, and the element and setting of its first words. */
  private text = "";
  private start?: { element: Element; setting: Setting };

  flush(): void {
    const text = tidy(this.text);
    if (text && this.start) {
      const { element, setting } = this.start;
      this.content.lines.push({ ...setting, text, label: hasWords(text) ? undefined : labelNear(element) });
    }
    this.text = "";
    this.start = undefined;
  }

  /** Returns whether the element was a row. */
  visit(element: Element, outer: Setting, rank: number): boolean {
    this.content.cut ||= this.content.lines.length >= MAX_LINES;
    if (this.content.cut) return false;
    const style = getComputedStyle(element);
    const isField = matches(element, FIELDS);
    if (!isField && (matches(element, SKIPPED) || !isDrawn(element, style))) return false;
    const setting = settingOf(element, style, outer);
    if (isField) {
      const field = readField(element, setting.path, setting.row);
      this.content.fields.push(
        element.checkVisibility() || field.sends ? field : { ...field, type: "hidden", invalid: false },
      );
      return false;
    }
    if (matches(element, SWITCHES)) this.content.fields.push(readField(element, setting.path, setting.row));
    const row = isRow(element);
    if (row) setting.row = this.content.rows.push({ parent: outer.row, rank, look: 0 }) - 1;
    const own = this.content.rows[setting.row];
    if (own) own.look = withLookOf(element, own.look);
    const changesKind = (["live", "toast", "styledAsError"] as const).some((mark) => !setting[mark] !== !outer[mark]);
    const apart =
      row || changesKind || !/^(inline|contents)$/.test(style.display) || matches(element, `br, ${CONTROLS}`);
    this.separate(apart);
    const first = this.content.lines.length;
    this.visitChildren(element, setting, style.visibility === "visible");
    this.separate(apart);
    if (setting.control && !outer.control) this.readAsCard(element, first);
    return row;
  }

  /** A control of several lines is a record that can be pressed, so its lines are data and no label. */
  private readAsCard(control: Element, firstLine: number): void {
    const lines = this.content.lines.slice(firstLine);
    if (lines.length < 2 || control.querySelector(CONTROLS)) return;
    for (const line of lines) line.control = false;
  }

  private separate(apart: boolean): void {
    if (apart) this.flush();
    else this.text += " ";
  }

  private visitChildren(element: Element, outer: Setting, visible: boolean): void {
    const setting = { ...outer };
    let rank = 0;
    for (const child of childrenOf(element)) {
      if (child instanceof Text && visible) {
        if (child.data.trim()) this.start ??= { element, setting: { ...setting } };
        if (child.data.trim() && this.start) this.start.setting.struck ||= setting.struck;
        this.text += child.data;
      } else if (child instanceof Element) {
        if (this.visit(child, setting, rank)) rank++;
        setting.section = headingIn(child) || setting.section;
      }
    }
  }
}

export function readContent(): Content {
  const reader = new Reader();
  if (document.body) reader.visit(document.body, { path: "", row: -1, section: "" }, 0);
  reader.flush();
  return reader.content;
}
