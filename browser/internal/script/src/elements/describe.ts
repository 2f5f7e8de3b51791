// What Go is told about an element. The fields are those of browser.Element.

import { hasLetter } from "../letters.ts";
import { matches, propertyOf } from "../native.ts";
import { holdsPassword } from "../password.ts";
import type { Box } from "../spec.ts";
import { aim, ignoresPointer, type Offset } from "./aim.ts";
import { type Place, type Point, toScreen } from "./geometry.ts";
import { hintOf } from "./identity/looks.ts";
import { steady } from "./identity/steady.ts";
import type { Target } from "./identity/target.ts";
import { refOf } from "./refs.ts";
import { isControl, isField, labelOf, nameOf, roleOf, testIdOf } from "./roles.ts";
import { scopeOf } from "./scope.ts";
import { readTable, type Table } from "./table.ts";
import { readableText, visibleText } from "./text.ts";
import { agent, ancestry, rectOf } from "./tree.ts";
import { holdsTypedText, isCheckable, isChecked, isEnabled, isMixed, valuesOf } from "./values.ts";
import { isVisible, showsContent } from "./visibility.ts";
import { isDropdown, isExpanded, listOf, surfaceOf, takesValue } from "./widget.ts";

/** How much of its words names a cover or a row in a message. */
const EXCERPT = 60;

/** What is told of every match. */
interface Summary {
  ref: number;
  handle: number;
  role: string;
  name: string;
  testId: string;
  tag: string;
  inputType: string;
  text: string;
  value: string;
  values: string[];
  control: boolean;
  field: boolean;
  checkable: boolean;
  checked: boolean;
  mixed: boolean;
  editable: boolean;
  visible: boolean;
  enabled: boolean;
  box: Box;
}

/** What costs more to find out, and is told only of the first few. */
interface Details {
  label: string;
  attributes: Record<string, string>;
  secret: string;
  sends: string;
  options: string[];
  typed: boolean;
  dropdown: boolean;
  expanded?: boolean;
  list: number;
  focus: number;
  at?: Offset | null;
  point?: Point;
  coveredBy: string;
  ignoresPointer: boolean;
  startingUp: boolean;
  target: Target;
  around: string[];
  table?: Table;
}

export type Description = Summary & Partial<Details>;

export interface Wanted {
  at?: Offset | null;
  table?: boolean;
}

/** A label stands for its field. */
const fieldOf = (element: Element): Element => (element instanceof HTMLLabelElement && element.control) || element;

export function summarize(element: Element, place: Place): Summary {
  const field = fieldOf(element);
  const surface = surfaceOf(element);
  const values = valuesOf(field);
  return {
    ref: refOf(element),
    handle: refOf(element),
    role: roleOf(element),
    name: nameOf(element),
    testId: testIdOf(element),
    tag: element.localName,
    inputType: field instanceof HTMLInputElement ? field.type : "",
    text: isField(element) && !isCheckable(element) ? "" : readableText(element),
    value: values.join(", "),
    values,
    control: isControl(element),
    field: takesValue(field) || field.ariaValueNow !== null,
    checkable: isCheckable(field),
    checked: isChecked(field),
    mixed: isMixed(field),
    editable: matches(field, ":read-write") && field.ariaReadOnly !== "true",
    visible: place.visible && (isVisible(surface) || showsContent(element)),
    enabled: isEnabled(field),
    box: toScreen(rectOf(surface), place),
  };
}

/** Names what covers something by its nearest ancestor that has words or a role. */
function coverName(cover: Element): string {
  const known = ancestry(cover).find((at) => /dialog|banner|alert|listbox|menu$/.test(roleOf(at))) ?? cover;
  const words = nameOf(known) || visibleText(known).split("\n")[0] || "";
  const id = propertyOf(known, "id").slice(0, EXCERPT);
  const tag = `<${known.localName}${id && !words ? `#${id}` : ""}>`;
  return `${roleOf(known) || tag}${words && ` "${words.slice(0, EXCERPT)}"`}`;
}

/** Enough of a target for a message. Choosing a locator takes a search of the whole page. */
function briefTarget(element: Element): Target {
  const [name, label] = [nameOf(element), labelOf(element)];
  return {
    role: roleOf(element),
    name: steady(name),
    label: label === name ? "" : label,
    test_id: testIdOf(element),
    hint: hintOf(element),
  };
}

/** The first words of the row that an element is in, which tell it from its like in a message. */
export function rowHint(element: Element): string[] {
  const lines = scopeOf(element).flatMap((part) => visibleText(part, element, true).split("\n"));
  return lines
    .filter(hasLetter)
    .slice(0, 1)
    .map((line) => line.slice(0, EXCERPT));
}

export function describe(element: Element, place: Place, wanted: Wanted = {}): Description & { target: Target } {
  const summary = summarize(element, place);
  const field = fieldOf(element);
  const { point, cover } = summary.visible ? aim(element, place, wanted.at ?? undefined) : {};
  const list = listOf(field);
  const focus = agent.focusedElement();
  return {
    ...summary,
    target: briefTarget(element),
    label: labelOf(element),
    attributes: Object.fromEntries([...propertyOf(element, "attributes")].map(({ name, value }) => [name, value])),
    secret: field instanceof HTMLInputElement && holdsPassword(field) ? field.value : "",
    sends: matches(field, "select, input:is([type=checkbox], [type=radio])") ? (field as HTMLInputElement).value : "",
    options: field instanceof HTMLSelectElement ? [...field.options].map(({ label }) => label) : [],
    typed: holdsTypedText(field),
    dropdown: isDropdown(field),
    expanded: isDropdown(field) ? isExpanded(field) : undefined,
    list: list ? refOf(list) : 0,
    focus: focus ? refOf(focus) : 0,
    at: wanted.at,
    point,
    coveredBy: cover ? coverName(cover) : "",
    ignoresPointer: cover !== undefined && ignoresPointer(element),
    startingUp: agent.startingUp(),
    table: wanted.table ? readTable(element) : undefined,
  };
}
