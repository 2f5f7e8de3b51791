import type { Dialog } from "../spec.ts";
import { type Answer, clamp, h, type View } from "./view.ts";

interface Form {
  title: string;
  body: Node[];
  /** The labels of the button that agrees, and of the one that refuses. */
  buttons: [string, string?];
  values?: () => string[] | null;
  onKey?: View["onKey"];
}

const message = (text: string): HTMLElement => h("p", { className: "message", dir: "auto" }, text);

function field(label: string, input: HTMLInputElement): HTMLElement {
  return h("label", { className: "field" }, h("span", {}, label), input);
}

function signIn({ site }: Dialog): Form {
  const [user, password] = [h("input", {}), h("input", { type: "password" })];
  return {
    title: "Sign in",
    body: [message(site), field("Username", user), field("Password", password)],
    buttons: ["Sign in", "Cancel"],
    values: () => [user.value, password.value],
  };
}

function size(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

function chooser({ files, multiple, message: empty }: Dialog, answer: Answer): Form {
  const title = multiple ? "Open files" : "Open file";
  if (!files?.length) return { title, body: [message(empty)], buttons: ["Close"], values: () => null };
  const picked = new Set<string>();
  const name = h("input", { spellcheck: false });
  const problem = h("p", { className: "problem", role: "alert" });
  const rows = h("div", { className: "files", role: "listbox", ariaLabel: "Files" });
  const listed = (): typeof files => files.filter((file) => file.name.toLowerCase().includes(name.value.toLowerCase()));
  const mark = (): void => {
    for (const row of rows.children) row.ariaSelected = String(picked.has(row.ariaLabel ?? ""));
  };
  const pick = (file: string, toggles: boolean): void => {
    if (!toggles) picked.clear();
    if (!picked.delete(file)) picked.add(file);
    mark();
  };
  const draw = (): void => {
    const row = (file: { name: string; size: number }): HTMLElement => {
      const onclick = (): void => pick(file.name, multiple);
      const ondblclick = (): void => answer([...picked.add(file.name)]);
      const cells = [h("span", {}, file.name), h("small", {}, size(file.size))];
      return h("div", { role: "option", ariaLabel: file.name, onclick, ondblclick }, ...cells);
    };
    rows.replaceChildren(...listed().map(row));
    problem.textContent = "";
    mark();
  };
  name.oninput = draw;
  rows.onmousedown = (event) => event.preventDefault(); // typing still goes to the name
  draw();
  const typed = (): string[] => {
    const text = name.value.toLowerCase();
    const whole = files.filter((file) => `/${text}`.endsWith(`/${file.name.toLowerCase()}`));
    const found = whole.length > 0 ? whole.sort((a, b) => b.name.length - a.name.length).slice(0, 1) : listed();
    return text && found.length === 1 ? found.map((file) => file.name) : [];
  };
  return {
    title,
    body: [rows, field("File name", name), problem],
    buttons: ["Open", "Cancel"],
    values: () => {
      const chosen = picked.size > 0 && !multiple ? [...picked] : [...new Set([...picked, ...typed()])];
      if (chosen.length > 0) return chosen;
      problem.textContent = name.value ? `No single file is called “${name.value}”.` : "Choose a file first.";
      return [];
    },
    onKey: ({ key }) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[key];
      if (!step) return false;
      const shown = listed();
      const index = clamp(shown.findIndex((file) => picked.has(file.name)) + step, 0, shown.length - 1);
      if (shown[index]) pick(shown[index].name, false);
      rows.children[index]?.scrollIntoView({ block: "nearest" });
      return true;
    },
  };
}

function formOf(spec: Dialog, answer: Answer): Form {
  const title = `${spec.site || "This page"} says`;
  const body = [message(spec.message)];
  const input = h("input", { value: spec.value, ariaLabel: spec.message });
  switch (spec.kind) {
    case "signin":
      return signIn(spec);
    case "files":
      return chooser(spec, answer);
    case "beforeunload":
      return {
        title: "Leave site?",
        body: [message("Changes you made may not be saved.")],
        buttons: ["Leave", "Cancel"],
      };
    case "prompt":
      return { title, body: [...body, input], buttons: ["OK", "Cancel"], values: () => [input.value] };
    default:
      return { title, body, buttons: spec.kind === "alert" ? ["OK"] : ["OK", "Cancel"] };
  }
}

function addressBar({ value }: Dialog, answer: Answer): View {
  const input = h("input", { value, ariaLabel: "Address", placeholder: "Type a URL", spellcheck: false });
  return {
    element: h("div", { className: "panel address", role: "dialog", ariaLabel: "Address bar" }, input),
    shown: () => input.select(),
    onKey: ({ key }) => {
      if (key === "Enter") answer([input.value]);
      return key === "Enter" || key === "Tab";
    },
  };
}

export function dialog(spec: Dialog, answer: Answer): View {
  if (spec.kind === "address") return addressBar(spec, answer);
  const { title, body, buttons, values = () => [""], onKey } = formOf(spec, answer);
  const agree = (): void => {
    const given = values();
    if (given?.length !== 0) answer(given);
  };
  const yes = h("button", { className: "primary", onclick: agree }, buttons[0]);
  const no = buttons[1] ? [h("button", { onclick: () => answer(null) }, buttons[1])] : [];
  const footer = h("div", { className: "buttons" }, ...no, yes);
  const element = h("div", { className: "panel dialog", role: "dialog", ariaLabel: title }, h("h1", {}, title));
  element.append(...body, footer);
  return {
    element,
    shown: () => {
      const input = element.querySelector("input");
      if (input) input.select();
      else yes.focus();
    },
    onKey: (event) => {
      if (event.key === "Tab") {
        const stops = [...element.querySelectorAll<HTMLElement>("input, button")];
        const at = stops.indexOf(document.activeElement as HTMLElement);
        stops.at((at + (event.shiftKey ? -1 : 1)) % stops.length)?.focus();
        return true;
      }
      if (event.key !== "Enter" || event.target instanceof HTMLButtonElement) return onKey?.(event) ?? false;
      agree();
      return true;
    },
  };
}
