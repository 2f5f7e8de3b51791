import type { Widget } from "../spec.ts";
import { type Answer, h, pad, range, type View } from "./view.ts";

interface Column {
  name: string;
  labels: string[];
  /** The index of the chosen label. */
  at: number;
}

function columnsFor({ locale, step }: Widget, time: string): Column[] {
  const [hour = 0, minute = 0, second] = time.split(":").map((part) => Math.floor(Number(part)));
  const twelve = new Intl.DateTimeFormat(locale, { hour: "numeric" }).resolvedOptions().hour12;
  const seconds = Number(step) || 60;
  const minuteStep = seconds % 60 === 0 && 3600 % seconds === 0 ? seconds / 60 : 1;
  const minutes = range(60 / minuteStep).map((index) => pad(index * minuteStep));
  const hours = twelve ? range(12).map((index) => pad(index || 12)) : range(24).map((index) => pad(index));
  const columns = [
    { name: "Hour", labels: hours, at: hour % hours.length },
    { name: "Minute", labels: minutes, at: Math.floor(minute / minuteStep) },
  ];
  if (seconds % 60 !== 0 || second !== undefined) {
    columns.push({ name: "Second", labels: range(60).map((index) => pad(index)), at: second ?? 0 });
  }
  if (twelve) columns.push({ name: "Period", labels: ["AM", "PM"], at: hour < 12 ? 0 : 1 });
  return columns;
}

/** The columns of hours and minutes, which a time picker is and a datetime-local picker has. */
export function timeColumns(
  spec: Widget,
  time: string,
  changed: (time: string) => void,
): View & { read: () => string } {
  const columns = columnsFor(spec, time);
  const element = h("div", { className: "clock" });
  let focused = 0;
  const read = (): string => {
    const afternoon = columns.find(({ name }) => name === "Period")?.at ?? 0;
    const parts = columns.filter(({ name }) => name !== "Period");
    return parts.map(({ name, labels, at }) => (name === "Hour" ? pad(at + 12 * afternoon) : labels[at])).join(":");
  };
  const mark = (block: ScrollLogicalPosition): void => {
    for (const [index, { at }] of columns.entries()) {
      const list = element.children[index];
      list?.classList.toggle("cursor", index === focused);
      for (const [row, cell] of [...(list?.children ?? [])].entries()) cell.ariaSelected = String(row === at);
      list?.children[at]?.scrollIntoView({ block });
    }
  };
  const set = (index: number, at: number): void => {
    const column = columns[index];
    if (!column) return;
    focused = index;
    column.at = (at + column.labels.length) % column.labels.length;
    mark("nearest");
    changed(read());
  };
  for (const [index, { name, labels }] of columns.entries()) {
    const cell = (label: string, at: number): HTMLElement =>
      h("div", { role: "option", ariaLabel: `${name} ${label}`, onclick: () => set(index, at) }, label);
    element.append(h("div", { role: "listbox", ariaLabel: name }, ...labels.map(cell)));
  }
  return {
    element,
    read,
    shown: () => mark("start"),
    onKey: ({ key }) => {
      const down = { ArrowDown: 1, ArrowUp: -1 }[key];
      const across = { ArrowRight: 1, Tab: 1, ArrowLeft: -1 }[key] ?? 0;
      focused = (focused + across + columns.length) % columns.length;
      if (down) set(focused, (columns[focused]?.at ?? 0) + down);
      mark("nearest");
      return true;
    },
  };
}

export function clock(spec: Widget, answer: Answer): View {
  const columns = timeColumns(spec, spec.value || "12:00", (time) => answer([time], false));
  return {
    element: h("div", { className: "panel picker", role: "dialog", ariaLabel: "Time picker" }, columns.element),
    shown: columns.shown,
    onKey: (event) => {
      if (event.key === "Enter") answer([columns.read()]);
      return columns.onKey?.(event) ?? false;
    },
  };
}
