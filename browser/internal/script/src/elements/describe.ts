import type { Box } from "../spec.ts";
import { aim, type Place, type Point, surfaceOf, toScreen } from "./geometry.ts";
import { isControl, isField, labelOf, nameOf, roleOf, testIdOf } from "./roles.ts";
import { type Target, targetOf } from "./target.ts";
import { isVisible, lineOf, visibleText } from "./tree.ts";

const MAX_TEXT = 2000;

export interface Description {
  ref: number;
  role: string;
  name: string;
  label: string;
  testId: string;
  tag: string;
  inputType: string;
  text: string;
  value: string;
  sends: string;
  around: string[];
  control: boolean;
  options: string[];
  checked: boolean;
  editable: boolean;
  visible: boolean;
  enabled: boolean;
  box: Box;
  point?: Point;
  coveredBy: string;
  target?: Target;
}

const refs = new WeakMap<Element, number>();
const byRef = new Map<number, WeakRef<Element>>();
const forget = new FinalizationRegistry<number>((ref) => byRef.delete(ref));
/** Starts at random, so that a ref from an earlier document means nothing here. */
let lastRef = Math.floor(Math.random() * 2 ** 48);

function refOf(element: Element): number {
  let ref = refs.get(element);
  if (ref === undefined) {
    ref = ++lastRef;
    refs.set(element, ref);
    byRef.set(ref, new WeakRef(element));
    forget.register(element, ref);
  }
  return ref;
}

export function resolve(ref: number): Element | null {
  const element = byRef.get(ref)?.deref();
  return element?.isConnected ? element : null;
}

export function fieldValue(element: Element): string {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(", ");
  if (element instanceof HTMLInputElement) {
    if (element.type === "password") return "•".repeat(element.value.length);
    if (element.files) return [...element.files].map(({ name }) => name).join(", ");
    return /^(checkbox|radio|submit|button|reset)$/.test(element.type) ? "" : element.value;
  }
  if (element instanceof HTMLTextAreaElement) return element.value;
  return element.ariaValueNow ?? (/^(textbox|combobox)$/.test(roleOf(element)) ? visibleText(element) : "");
}

export function isChecked(element: Element): boolean {
  if (element instanceof HTMLInputElement) return element.checked;
  if (element instanceof HTMLOptionElement) return element.selected;
  return [element.ariaChecked, element.ariaPressed, element.ariaSelected].includes("true");
}

export function isEnabled(element: Element): boolean {
  return (
    !element.matches(":disabled") &&
    !lineOf(element).some((at) => at.ariaDisabled === "true" || at.matches("button:disabled"))
  );
}

/** Names what covers something by its nearest ancestor that has words or a role. */
function coverName(cover: Element): string {
  const known = lineOf(cover).find((at) => /dialog|banner|alert/.test(roleOf(at))) ?? cover;
  const words = nameOf(known) || visibleText(known).split("\n")[0] || "";
  return `${roleOf(known) || `<${known.localName}>`}${words && ` "${words.slice(0, 60)}"`}`;
}

export function describe(element: Element, place: Place, detailed: boolean): Description {
  const surface = surfaceOf(element);
  const visible = place.visible && isVisible(surface);
  const { point, cover } = visible ? aim(element, place) : {};
  const field = element instanceof HTMLLabelElement ? (element.control ?? element) : element;
  const known = detailed ? targetOf(element) : undefined;
  return {
    ref: refOf(element),
    role: roleOf(element),
    name: nameOf(element),
    label: labelOf(element),
    testId: testIdOf(element),
    tag: element.localName,
    inputType: field instanceof HTMLInputElement ? field.type : "",
    text: detailed && !isField(element) ? visibleText(element).slice(0, MAX_TEXT) : "",
    value: fieldValue(field),
    sends: field.matches("select, input:is([type=checkbox], [type=radio])") ? (field as HTMLInputElement).value : "",
    around: known?.around ?? [],
    control: isControl(element),
    options: field instanceof HTMLSelectElement ? [...field.options].map(({ label }) => label) : [],
    checked: isChecked(field),
    editable: field.matches(":read-write"),
    visible,
    enabled: isEnabled(field),
    box: toScreen(surface.getBoundingClientRect(), place),
    point,
    coveredBy: cover ? coverName(cover) : "",
    target: known?.target,
  };
}
