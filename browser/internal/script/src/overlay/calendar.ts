// The picker of date, datetime-local, week and month inputs. Days are Dates at midnight UTC.

import type { Widget } from "../spec.ts";
import { timeColumns } from "./clock.ts";
import { type Answer, h, pad, range, type View } from "./view.ts";

const DAY = 86_400_000;

const iso = (day: Date): string => day.toISOString().slice(0, 10);
const addDays = (day: Date, days: number): Date => new Date(day.getTime() + days * DAY);
const mondayOf = (day: Date): Date => addDays(day, -((day.getUTCDay() + 6) % 7));

function addMonths(day: Date, months: number): Date {
  const [year, month] = [day.getUTCFullYear(), day.getUTCMonth() + months];
  const last = new Date(Date.UTC(year, month + 1, 0)).getUTCDate();
  return new Date(Date.UTC(year, month, Math.min(day.getUTCDate(), last)));
}

function isoWeek(day: Date): string {
  const thursday = addDays(mondayOf(day), 3);
  const year = thursday.getUTCFullYear();
  return `${year}-W${pad(Math.floor((thursday.getTime() - Date.UTC(year, 0, 1)) / DAY / 7) + 1)}`;
}

function parse(value: string): Date | undefined {
  const [, year, week] = /^(\d{4})-W(\d\d)$/.exec(value) ?? [];
  if (year) return addDays(mondayOf(new Date(Date.UTC(Number(year), 0, 4))), (Number(week) - 1) * 7);
  const day = new Date(value.slice(0, 10));
  return Number.isNaN(day.getTime()) ? undefined : day;
}

function firstWeekday(locale: string): number {
  const info = new Intl.Locale(locale) as { getWeekInfo?: () => { firstDay: number } };
  return (info.getWeekInfo?.().firstDay ?? 7) % 7;
}

export function calendar(spec: Widget, answer: Answer): View {
  const { kind, locale } = spec;
  const byMonth = kind === "month";
  const today = parse(spec.today) ?? new Date();
  const unit = (day: Date): string => (kind === "week" ? isoWeek(day) : iso(day).slice(0, byMonth ? 7 : 10));
  const format = (day: Date, options: Intl.DateTimeFormatOptions): string =>
    day.toLocaleDateString(locale, { ...options, timeZone: "UTC" });
  const [min, max] = [parse(spec.min), parse(spec.max)];
  const allowed = (day: Date): boolean => !(min && unit(day) < unit(min)) && !(max && unit(day) > unit(max));

  let chosen = parse(spec.value);
  let cursor = chosen ?? (allowed(today) ? today : min && today < min ? min : (max ?? today));
  let time = spec.value.slice(11) || "00:00";
  const withTime = kind === "datetime-local";
  const pane = h("div", { className: "calendar" });

  const pick = (day: Date, closes = !withTime): void => {
    if (!allowed(day)) return;
    chosen = day;
    answer([withTime ? `${unit(day)}T${time}` : unit(day)], closes);
    go(day);
  };
  const go = (day: Date): void => {
    cursor = day;
    pane.replaceChildren(header(), byMonth ? months() : days(), footer());
  };
  const header = (): HTMLElement => {
    const step = (ariaLabel: string, arrow: string, count: number): HTMLElement =>
      h("button", { className: "step", ariaLabel, onclick: () => go(addMonths(cursor, count)) }, arrow);
    const title = h("strong", {}, format(cursor, { year: "numeric", month: byMonth ? undefined : "long" }));
    const middle = byMonth ? [title] : [step("Previous month", "‹", -1), title, step("Next month", "›", 1)];
    return h("header", {}, step("Previous year", "«", -12), ...middle, step("Next year", "»", 12));
  };
  const cell = (day: Date, text: string, ariaLabel: string): HTMLElement => {
    const button = h(
      "button",
      { className: "cell", ariaLabel, disabled: !allowed(day), onclick: () => pick(day) },
      text,
    );
    button.classList.toggle("chosen", chosen !== undefined && unit(day) === unit(chosen));
    button.classList.toggle("cursor", unit(day) === unit(cursor));
    button.classList.toggle("outside", !byMonth && day.getUTCMonth() !== cursor.getUTCMonth());
    return button;
  };
  const days = (): HTMLElement => {
    const first = addDays(cursor, 1 - cursor.getUTCDate());
    const start = addDays(first, -((first.getUTCDay() - (kind === "week" ? 1 : firstWeekday(locale)) + 7) % 7));
    const shown = range(42).map((index) => addDays(start, index));
    const names = shown.slice(0, 7).map((day) => h("span", {}, format(day, { weekday: "short" }).slice(0, 2)));
    const cells = shown.map((day) => cell(day, String(day.getUTCDate()), format(day, { dateStyle: "long" })));
    return h("div", { className: "days" }, ...names, ...cells);
  };
  const months = (): HTMLElement => {
    const shown = range(12).map((month) => addMonths(cursor, month - cursor.getUTCMonth()));
    const name = (day: Date): string => format(day, { year: "numeric", month: "long" });
    return h(
      "div",
      { className: "months" },
      ...shown.map((day) => cell(day, format(day, { month: "short" }), name(day))),
    );
  };
  const footer = (): HTMLElement => {
    const clear = h("button", { className: "shortcut", disabled: spec.required, onclick: () => answer([""]) }, "Clear");
    const label = byMonth ? "This month" : kind === "week" ? "This week" : "Today";
    return h(
      "footer",
      {},
      clear,
      h("button", { className: "shortcut", disabled: !allowed(today), onclick: () => pick(today) }, label),
    );
  };
  go(cursor);

  const setTime = (value: string): void => {
    time = value;
    pick(chosen ?? cursor);
  };
  const columns = withTime ? timeColumns(spec, time, setTime) : undefined;
  const element = h("div", { className: "panel picker", role: "dialog", ariaLabel: "Date picker" }, pane);
  if (columns) element.append(columns.element);
  element.onmousedown = (event) => event.preventDefault(); // or Enter would also press the last button clicked
  return {
    element,
    shown: columns?.shown,
    onKey: ({ key, shiftKey }) => {
      const row = byMonth ? 4 : 7;
      const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -row, ArrowDown: row }[key];
      const page = { PageUp: -1, PageDown: 1 }[key];
      if (step) go((byMonth ? addMonths : addDays)(cursor, step));
      else if (page) go(addMonths(cursor, page * (byMonth || shiftKey ? 12 : 1)));
      else if (key === "Enter" || key === " ") pick(cursor, true);
      else if (key === "Tab") answer(null);
      return true;
    },
  };
}
