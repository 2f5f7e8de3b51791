import type { Widget } from "../spec.ts";
import { type Answer, h, range, type View } from "./view.ts";

const HUES = {
  Red: 0,
  Orange: 30,
  Yellow: 60,
  Green: 120,
  Cyan: 180,
  Azure: 210,
  Blue: 240,
  Violet: 270,
  Magenta: 300,
};
const SHADES = { Palest: 0.9, Pale: 0.78, Light: 0.64, Pure: 0.5, Dark: 0.36, Darkest: 0.22 };

function hex(hue: number, saturation: number, lightness: number): string {
  const reach = saturation * Math.min(lightness, 1 - lightness);
  const channel = (offset: number): string => {
    const turn = (offset + hue / 30) % 12;
    const value = lightness - reach * Math.max(-1, Math.min(turn - 3, 9 - turn, 1));
    return Math.round(255 * value)
      .toString(16)
      .padStart(2, "0");
  };
  return `#${channel(0)}${channel(8)}${channel(4)}`;
}

export function colorPicker({ value }: Widget, answer: Answer): View {
  const input = h("input", { value, ariaLabel: "Hex", spellcheck: false });
  const preview = h("div", { className: "preview", style: `background: ${value}` });
  const typed = (): string | undefined => {
    const digits = /^#?([0-9a-f]{6}|[0-9a-f]{3})$/.exec(input.value.trim().toLowerCase())?.[1];
    return digits && `#${digits.length === 3 ? digits.replace(/./g, "$&$&") : digits}`;
  };
  input.oninput = () => {
    const color = typed();
    input.ariaInvalid = String(!color);
    if (!color) return;
    preview.style.background = color;
    answer([color], false);
  };
  const swatch = (ariaLabel: string, color: string): HTMLElement =>
    h("button", { className: "swatch", ariaLabel, style: `background: ${color}`, onclick: () => answer([color]) });
  const swatches = Object.entries(SHADES).flatMap(([shade, lightness]) =>
    Object.entries(HUES).map(([name, hue]) => swatch(`${shade} ${name.toLowerCase()}`, hex(hue, 1, lightness))),
  );
  const greys = range(9).map((step) => swatch(step ? `Grey ${step}` : "Black", hex(0, 0, step / 8)));
  const entry = h("label", { className: "field" }, preview, h("span", {}, "Hex"), input);
  const grid = h("div", { className: "swatches" }, ...swatches, ...greys);
  return {
    element: h("div", { className: "panel colors", role: "dialog", ariaLabel: "Colour picker" }, grid, entry),
    shown: () => input.select(),
    onKey: ({ key, target }) => {
      const color = typed();
      if (key === "Enter" && target === input && color) answer([color]);
      return false;
    },
  };
}
