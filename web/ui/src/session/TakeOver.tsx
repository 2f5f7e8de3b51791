import type { TargetedEvent, TargetedMouseEvent } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { useListener } from "../common/hooks.ts";
import type { Stream } from "../stream.ts";
import type { Point, Size } from "../wire.ts";
import { chordOf, Input } from "./input.ts";

const handBackKey = "F8";
const lineHeight = 40;
// The server refuses text well short of this, and says why. Far more would close the socket instead.
const longestText = 42_000;

function pointOf({ clientX, clientY, currentTarget }: TargetedMouseEvent<HTMLElement>, display: Size): Point {
  const box = currentTarget.getBoundingClientRect();
  const scale = (offset: number, shown: number, real: number) =>
    Math.max(0, Math.min(real - 1, Math.round((offset / shown) * real)));
  return {
    x: scale(clientX - box.left, box.width, display.width),
    y: scale(clientY - box.top, box.height, display.height),
  };
}

/** An invisible text box over the picture. Being one, it gets pasted, composed and dictated text like any other. */
export function TakeOver({ stream, display }: { stream: Stream; display: Size }) {
  const box = useRef<HTMLTextAreaElement>(null);
  const input = useMemo(() => new Input((action) => stream.send({ type: "input", action })), [stream]);
  useEffect(() => box.current?.focus({ preventScroll: true }), []);
  // Whatever is still held back must go before a press elsewhere can hand back.
  useListener(document, "pointerdown", (event) => event.target !== box.current && input.flush());
  useListener(document, "keydown", (event: KeyboardEvent) => {
    if (event.key !== handBackKey) return;
    input.flush();
    stream.send({ type: "hand_back" });
  });

  const sendText = ({ currentTarget }: TargetedEvent<HTMLTextAreaElement>) => {
    if (currentTarget.value) input.send({ type: "type", text: currentTarget.value.slice(0, longestText) });
    currentTarget.value = "";
  };
  return (
    <textarea
      ref={box}
      class="take-over"
      aria-label={`The page. Your mouse and keys go to it until you press ${handBackKey}.`}
      autocapitalize="off"
      autocomplete="off"
      spellcheck={false}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        input.down(pointOf(event, display), event);
      }}
      onPointerMove={(event) => input.move(pointOf(event, display))}
      onPointerUp={(event) => input.up(pointOf(event, display))}
      // The back and forward buttons would leave the dashboard, and the middle one would paste.
      onMouseUp={(event) => event.preventDefault()}
      onContextMenu={(event) => event.preventDefault()}
      onWheel={(event) => {
        event.preventDefault();
        const unit = [1, lineHeight, display.height][event.deltaMode] ?? 1;
        input.scroll(pointOf(event, display), event.deltaX * unit, event.deltaY * unit);
      }}
      onKeyDown={(event) => {
        const keys = chordOf(event);
        if (!keys || event.key === handBackKey) return;
        event.preventDefault();
        input.send({ type: "keypress", keys });
      }}
      onInput={(event) => event.isComposing || sendText(event)}
      onCompositionEnd={sendText}
    />
  );
}
