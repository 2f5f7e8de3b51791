import type { TargetedMouseEvent } from "preact";
import type { Point, Size } from "../wire.ts";

/** Where on the page a mouse event is, given that its target shows the whole display. */
export function pointOf({ clientX, clientY, currentTarget }: TargetedMouseEvent<HTMLElement>, display: Size): Point {
  const box = currentTarget.getBoundingClientRect();
  const scale = (offset: number, shown: number, real: number) =>
    Math.max(0, Math.min(real - 1, Math.round((offset / shown) * real)));
  return {
    x: scale(clientX - box.left, box.width, display.width),
    y: scale(clientY - box.top, box.height, display.height),
  };
}
