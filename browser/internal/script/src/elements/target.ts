// A Target is what an element is known by when it must be found again on a page that has changed.

import { isControl, isField, labelOf, nameOf, roleOf, testIdOf } from "./roles.ts";
import { visibleText } from "./text.ts";
import { ancestry, contains, parentOf, renderedElements } from "./tree.ts";
import { isShown } from "./widget.ts";
import { fold } from "./words.ts";

export interface Target {
  role?: string;
  name?: string;
  /** The words on it, where its name says something else. */
  text?: string;
  label?: string;
  test_id?: string;
  /** The lines that tell its row or card from the others. */
  row?: string[];
  /** The landmark that it is in. Only settles a tie. */
  region?: string;
  /** Its tag and a telling attribute. Settles a tie, and stands in for a missing name. */
  hint?: string;
}

const ROWS = "tr, li, article, [role=row], [role=listitem], [role=article], [role=treeitem]";
const CARD_CLASS = /(^|[\s_-])(card|tile|item|product|entry|result)(\s|$)/i;
const REGIONS = /^(dialog|alertdialog|navigation|banner|contentinfo|complementary|main|menu|search)$/;
const MAX_ROW_LINES = 4;
/** The role of a target that is known by its title. */
const PANEL = "group";

const MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?";
const CHANGING = new RegExp(
  [
    "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
    "\\b(?=[a-f]*\\d)[0-9a-f]{12,}\\b",
    "\\d{4}-\\d\\d-\\d\\d(?:[T ]\\d\\d:\\d\\d[\\d:.]*Z?)?",
    "\\b\\d{1,2}[/.]\\d{1,2}[/.]\\d{2,4}\\b",
    "\\b\\d{1,2}:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?(?: ?[ap]m)?",
    `\\b(?:${MONTH} \\d{1,2}|\\d{1,2} ${MONTH}),? \\d{4}`,
    "\\b(?:\\d+|an?|a few) ?(?:s|m|h|d|sec|min|second|minute|hour|day|week|month|year)s? ago\\b",
    "\\b(?:just now|yesterday)\\b",
  ].join("|"),
  "gi",
);

/** The text with its times and generated ids replaced by a star. */
const steady = (text: string): string => text.replace(CHANGING, "*");
/** As steady, and without serial numbers, which a row can lose but a name cannot. */
const steadier = (text: string): string =>
  steady(text).replace(/#\d+|\b\d{4,}\b|\b(?=(?:[a-z]*\d){2})(?=\d*[a-z]+\d)[a-z\d]{6,}\b/gi, "*");
const hasWords = (text: string): boolean => /\p{L}{2}/u.test(steadier(text));

/** The words on a control that its name leaves out, as when every tag in a list has the title "add tag". */
function unnamedText(element: Element): string {
  if (isField(element) || !isControl(element)) return "";
  const [text, name] = [visibleText(element), fold(nameOf(element))];
  const differs = !name.includes(fold(text)) && !fold(text).includes(name);
  return differs && /^.{1,100}$/.test(text) && hasWords(text) ? steadier(text) : "";
}

export function hintOf(element: Element): string {
  // An icon tells what a button does. It says nothing of a region that happens to hold it.
  const inside = (css: string): Element | null => (isControl(element) ? element.querySelector(css) : null);
  const icon = inside("svg, i, img") ?? element;
  const iconClass = [...icon.classList].findLast((name) => /icon|^(fa|bi|mdi|lucide|tc-image)-/i.test(name));
  const link = element instanceof HTMLAnchorElement && element.href ? element.pathname.replace(/\d+/g, "*") : null;
  const sprite = inside("use")?.getAttribute("href")?.replace(/.*#/, "#");
  const source = icon.getAttribute("src")?.replace(/.*\/|[.?].*/g, "");
  const telling = element.getAttribute("name") ?? sprite ?? iconClass ?? link ?? source ?? "";
  return `${element.localName} ${telling.slice(0, 60)}`.trim();
}

const regionOf = (element: Element): string =>
  ancestry(parentOf(element))
    .map(roleOf)
    .find((role) => REGIONS.test(role)) ?? "";

/** The visible elements that have this role and name, not counting a wrapper and what it wraps twice. */
function alike({ role = "", name = "", text, hint, test_id }: Target): Element[] {
  const wanted = fold(name);
  const words = role ? [] : (wanted.match(/\p{L}{2,}/gu) ?? []);
  const found = renderedElements().filter((element) => {
    if (role === PANEL && !roleOf(element)) return fold(steady(panelTitle(element))) === wanted && name !== "";
    if (roleOf(element) !== role) return false;
    if (!name) return (test_id ? testIdOf(element) === test_id : hintOf(element) === hint) && !nameOf(element);
    // Naming every element of a large page is slow, and most lack the words.
    const named = element.matches("[aria-label], [title], [aria-labelledby], svg") || element.shadowRoot !== null;
    if (words[0] && !named && !element.textContent?.toLowerCase().includes(words[0])) return false;
    const own = nameOf(element);
    if (fold(own) !== wanted && fold(steady(own)) !== wanted) return false;
    return !text || has([visibleText(element)], text);
  });
  const shown = found.filter(isShown);
  if (role === PANEL)
    return shown.filter((element) => !shown.some((other) => other !== element && contains(other, element)));
  if (role || !name) return shown;
  const inControl = (element: Element): boolean =>
    shown.some((other) => other !== element && isControl(other) && contains(other, element));
  const wraps = (element: Element): boolean =>
    !isControl(element) && shown.some((other) => other !== element && contains(element, other));
  return shown.filter((element) => !inControl(element) && !wraps(element));
}

/** The lines of a row, headings first. */
function linesOf(row: Element, skip?: Element): string[] {
  const heading = [...row.querySelectorAll("h1, h2, h3, h4, h5, h6, legend, [role=heading]")].slice(0, 1);
  const lines = [...heading, row].flatMap((part) => visibleText(part, skip, true).split("\n"));
  const named = [...row.querySelectorAll("img[alt], input[type=text]")].filter((part) => part !== skip);
  const extra = named.map((part) => (part instanceof HTMLInputElement ? part.value : (part.getAttribute("alt") ?? "")));
  return [...new Set([...lines, ...extra].filter(Boolean).map((line) => line.slice(0, 200)))].slice(0, 60);
}

function isRow(element: Element): boolean {
  if (element.matches(ROWS) || CARD_CLASS.test(element.getAttribute("class") ?? "")) return true;
  const shape = (other: Element): string =>
    `${other.className} ${[...other.children].map(({ localName }) => localName)}`;
  const twin = (other: Element | null): boolean =>
    other?.localName === element.localName && shape(other) === shape(element);
  return element.children.length > 1 && (twin(element.previousElementSibling) || twin(element.nextElementSibling));
}

/** The title of a card or of a board's column that has neither role nor name, or else nothing. */
function panelTitle(element: Element): string {
  if (roleOf(element) || !isRow(element) || nameOf(element)) return "";
  return linesOf(element).find(hasWords) ?? "";
}

/** What a point on a blank element stands for: the nearest thing around it that can be named, such as an editor or a column. */
export function nameableAround(element: Element): Element {
  if (isControl(element) || nameOf(element)) return element;
  const known = ancestry(element).find((at) => roleOf(at) || testIdOf(at) || panelTitle(at));
  return known && !REGIONS.test(roleOf(known)) ? known : element;
}

/** The row or card that holds the element and none of its like. */
function rowOf(element: Element, like: Element[]): Element | undefined {
  const own = ancestry(parentOf(element)).filter(
    (at) => !like.some((other) => other !== element && contains(at, other)),
  );
  // A bar of buttons is not the row, though it may be marked up as one.
  const speaks = (at: Element): boolean => {
    const buttons = new Set([...at.querySelectorAll("button, [role=button]")].flatMap((button) => linesOf(button)));
    return linesOf(at, element).some((line) => hasWords(line) && !buttons.has(line));
  };
  return own.find((at) => isRow(at) && speaks(at)) ?? (like.length > 1 ? own.at(-1) : undefined);
}

const has = (lines: string[], wanted: string): boolean =>
  lines.some((line) => fold(line) === fold(wanted) || fold(steadier(line)) === fold(wanted));

/** Takes a row's title, and then as few more lines as it needs to differ from the other rows. */
function tellApart(element: Element, like: Element[]): string[] {
  const row = rowOf(element, like);
  if (!row) return [];
  const lines = linesOf(row, element);
  const title = lines.find(hasWords);
  if (like.length <= 1) {
    const titlesRow = linesOf(row).find(hasWords) !== title;
    return !title || titlesRow || (isField(element) && labelOf(element)) ? [] : [steadier(title)];
  }
  let rivals = like.flatMap((other) => {
    const theirs = other === element ? undefined : rowOf(other, like);
    return theirs ? [linesOf(theirs, other)] : [];
  });
  const kept: string[] = [];
  for (const line of [...lines.filter(hasWords).map(steadier), ...lines]) {
    const left = rivals.filter((rival) => has(rival, line));
    if (left.length < rivals.length || (rivals.length === 0 && kept.length === 0)) kept.push(line);
    rivals = left;
    if (rivals.length === 0 || kept.length === MAX_ROW_LINES) break;
  }
  return kept;
}

export function targetOf(element: Element): { target: Target; around: string[] } {
  const title = panelTitle(element);
  const name = title || nameOf(element);
  const target: Target = {
    role: title ? PANEL : roleOf(element),
    name: steady(name),
    text: unnamedText(element),
    test_id: testIdOf(element),
    hint: hintOf(element),
  };
  let like = alike(target);
  // Among the days of a calendar, the date is the name.
  if (target.name !== name && like.some((other) => nameOf(other) !== name)) {
    target.name = name;
    like = alike(target);
  }
  const label = labelOf(element);
  like = like.slice(0, 300);
  const lines = tellApart(element, like);
  const row = lines.length > 0 ? rowOf(element, like) : undefined;
  const buttons = [...(row?.querySelectorAll("button, [role=button]") ?? [])].flatMap((button) => linesOf(button));
  return {
    target: { ...target, label: label === name ? "" : label, row: lines, region: regionOf(element) },
    around: row ? linesOf(row, element).filter((line) => !buttons.includes(line)) : [],
  };
}

/** The elements that fit the target. Its role, name, text and row must match; the rest only narrows a tie. */
export function matches(target: Target): Element[] {
  const like = alike(target);
  const inRow = (element: Element): boolean => {
    const alone = (): Element | undefined =>
      ancestry(parentOf(element)).find((at) => linesOf(at, element).some(hasWords));
    const row = rowOf(element, like) ?? (like.length === 1 ? alone() : undefined);
    const lines = row ? linesOf(row, element) : [];
    return (target.row ?? []).every((line) => has(lines, line));
  };
  // A dialog's "Delete" is not the page's, which is all that there is until the dialog opens.
  const inDialog = (region = ""): boolean => region.endsWith("dialog");
  let found = like.filter((element) => !target.hint || inDialog(regionOf(element)) === inDialog(target.region));
  if (target.row?.length) found = found.filter(inRow);
  for (const fits of [
    (element: Element) => testIdOf(element) === (target.test_id ?? ""),
    (element: Element) => labelOf(element) === (target.label || target.name),
    (element: Element) => regionOf(element) === (target.region ?? ""),
    (element: Element) => hintOf(element) === target.hint,
  ]) {
    if (found.length > 1 && found.some(fits)) found = found.filter(fits);
  }
  return found;
}
