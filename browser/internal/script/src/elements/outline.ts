import { aim } from "./aim.ts";
import type { Place } from "./geometry.ts";
import { isControl, nameOf, roleOf } from "./roles.ts";
import { visibleText } from "./text.ts";
import { childrenOf, renderedElements } from "./tree.ts";
import { fieldValue, isChecked, isEnabled } from "./values.ts";
import { isShown } from "./widget.ts";
import { tidy } from "./words.ts";

const MAX_LINES = 2000;
const MAX_LINE = 200;
const GROUPS =
  /^(navigation|main|banner|contentinfo|complementary|dialog|alertdialog|form|table|row|menu|tablist|listbox)$/;

const quote = (text: string): string => JSON.stringify(text.length > MAX_LINE ? `${text.slice(0, MAX_LINE)}…` : text);

function controlLine(element: Element, place: Place): string {
  const { point, cover } = aim(element, place);
  const [name, value] = [nameOf(element), fieldValue(element)];
  return [
    roleOf(element) || "clickable",
    name && quote(name),
    value && `= ${quote(value)}`,
    isChecked(element) && "checked",
    !isEnabled(element) && "disabled",
    point && !cover ? `(${point.x}, ${point.y})` : "(out of view)",
  ]
    .filter(Boolean)
    .join(" ");
}

/** Lists the page's text and controls, a line each, with the point at which to click each control. */
export function outline(place: Place): string[] {
  const lines: string[] = [];
  const controls = new Set(renderedElements().filter((element) => isControl(element) && isShown(element)));
  const notable = (element: Element): boolean => controls.has(element) || roleOf(element) === "heading";
  const visit = (node: Node, indent: string): void => {
    if (lines.length >= MAX_LINES) return;
    if (node instanceof Text && tidy(node.data)) lines.push(indent + quote(tidy(node.data)));
    if (!(node instanceof Element) || (getComputedStyle(node).opacity === "0" && !controls.has(node))) return;
    const [, ...inside] = renderedElements(node);
    const role = roleOf(node);
    if (controls.has(node) && !inside.some((element) => controls.has(element) && roleOf(element))) {
      lines.push(indent + controlLine(node, place));
    } else if (!inside.some(notable)) {
      if (node instanceof HTMLLabelElement && node.control) return;
      const text = visibleText(node).split("\n").filter(Boolean);
      lines.push(...text.map((line) => indent + (role === "heading" ? "heading " : "") + quote(line)));
    } else {
      const group = GROUPS.test(role);
      if (group) lines.push(indent + role + (node.ariaLabel ? ` ${quote(node.ariaLabel)}` : ""));
      const labels = node instanceof HTMLLabelElement && node.control;
      for (const child of childrenOf(node)) {
        if (!labels || child instanceof Element) visit(child, group ? `${indent}  ` : indent);
      }
    }
  };
  visit(document.body ?? document.documentElement, "");
  return lines;
}
