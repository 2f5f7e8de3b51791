// A Target is what an element is known by when it must be found again. Its fields are those of browser.Target.

import { memo } from "../memo.ts";
import { hasBackground } from "../paint.ts";
import { accessibleName, isControl, isField, labelOf, labelsOf, nameOf, roleOf, testIdOf } from "../roles.ts";
import { columnNamesOf, isCell } from "../table.ts";
import { visibleText } from "../text.ts";
import { ancestry, renderedElements } from "../tree.ts";
import { fold, tidy } from "../words.ts";
import { hintOf, iconOf, isBlank, isLarge, tellingClassOf } from "./looks.ts";
import { gridHeadingsOf, labelBeside } from "./near.ts";
import { contextOf, panelTitle, regionOf } from "./rows.ts";
import { isShape, nodeLabelOf, nodesNear, shapeLabelOf, statedName } from "./shapes.ts";
import { excerpt, hasWords, steadier, steady } from "./steady.ts";

export interface Target {
  role?: string;
  name?: string;
  text?: string;
  label?: string;
  test_id?: string;
  column?: string;
  icon?: string;
  row?: string[];
  in?: string[];
  near?: string[];
  value?: string;
  color?: string;
  marks?: string[];
  nth?: number;
  of?: number;
  exact?: boolean;
  region?: string;
  hint?: string;
}

/** The roles of targets that have none in ARIA: a card or column with a title, some words, and a part of a diagram. */
export const PANEL = "group";
export const TEXT = "text";
export const SHAPE = "shape";

/** Longer words on a control are its content, not its name. */
const MAX_TEXT = 100;

/** Whether a field has no label in its markup, so that its name is a guess from the text beside it. */
export const hasGuessedName = (element: Element): boolean =>
  isField(element) &&
  !accessibleName(element) &&
  !element.getAttribute("placeholder") &&
  labelsOf(element).length === 0;

const isCount = (part: Element): boolean => /^\d{1,3}\+?$/.test(visibleText(part)) && hasBackground(part);

/** An element's name without what is data: a neighbouring cell, a price beside a field, or the count on a badge. */
export const ownNameOf = memo((element: Element): string => {
  // The words in a diagram are those of its nodes, which come and go.
  if (element instanceof SVGSVGElement && isLarge(element)) return statedName(element);
  const name = nameOf(element);
  if (hasGuessedName(element)) {
    const cell = ancestry(element).find(isCell);
    return hasWords(name) && (!cell || tidy(visibleText(cell)).includes(name)) ? name : "";
  }
  const badge = /\d\+?$/.test(name) ? renderedElements(element).slice(1).findLast(isCount) : undefined;
  const rest = badge && name.endsWith(visibleText(badge)) ? name.slice(0, -visibleText(badge).length).trim() : "";
  return hasWords(rest) ? rest : name;
});

/** The name of an element in one of the roles that it can have as a target. */
export function nameAs(role: string, element: Element): string {
  if (role === TEXT) return excerpt(visibleText(element));
  if (role === SHAPE) return shapeLabelOf(element);
  return role === PANEL && !roleOf(element) ? panelTitle(element) : ownNameOf(element);
}

/** The words on a control that its name leaves out, as when every tag in a list has the title "add tag". */
function unnamedText(element: Element): string {
  if (isField(element) || !isControl(element)) return "";
  const [text, name] = [visibleText(element), fold(nameOf(element))];
  const differs = !name.includes(fold(text)) && !fold(text).includes(name);
  return differs && text.length <= MAX_TEXT && !text.includes("\n") && hasWords(text) ? steadier(text) : "";
}

/** A hint without the numbers of rows, as in a field called "items[3].stock". */
export const unnumbered = (hint: string): string => hint.replace(/(?<= .*)\d+/g, "*");

/** What an element is known by whatever else is on the page. Clues that tell it from its like are added in Go. */
export function baseTarget(element: Element, role: string): Target {
  const name = nameAs(role, element);
  const label = name && role !== TEXT ? labelOf(element) : "";
  const field = isField(element);
  const target: Target = {
    role,
    name: steady(name),
    text: role === roleOf(element) ? unnamedText(element) : "",
    label: label === nameOf(element) ? "" : label,
    test_id: testIdOf(element),
    column: !name && (field || isCell(element)) ? columnNamesOf(element).at(-1) : "",
    region: regionOf(element),
    hint: hintOf(element),
  };
  if (name || target.test_id) return target;
  if (field) return { ...target, hint: unnumbered(hintOf(element)) };
  const icon = iconOf(element);
  const telling = icon || target.column || hintOf(element).includes(" ") ? "" : tellingClassOf(element);
  return { ...target, icon, hint: telling ? `${element.localName} .${telling}` : target.hint };
}

/** The named things that an element is in, the nearest first. */
export const thingsAround = memo((element: Element): string[] =>
  [isShape(element) ? nodeLabelOf(element) : "", ...contextOf(element)].filter(Boolean),
);

/** The words that stand near an element. */
export const wordsNear = memo((element: Element): string[] => {
  if (isShape(element)) return [nodesNear(element)].filter(Boolean);
  const headings = isBlank(element) && !isField(element) ? gridHeadingsOf(element) : [];
  return [...new Set([...headings, labelBeside(element)])].filter(Boolean);
});
