import type { TargetedEvent } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { useListener } from "../common/hooks.ts";
import { pointOf } from "../common/pointer.ts";
import type { Stream } from "../stream.ts";
import type { Size } from "../wire.ts";
import { chordOf, Input } from "./input.ts";

const handBackKey = "F8";
const lineHeight = 40;
// The server refuses text well short of this, and says why. Far more would close the socket instead.
const longestText = 42_000;
// The page has a clipboard of its own. A copy there leaves this mark on the viewer's, so that the newer of the two is pasted.
const copiedInPage = "application/x-pillion-copy";

const copies = ({ ctrlKey, metaKey, shiftKey, key }: KeyboardEvent) =>
  (ctrlKey || metaKey) && !shiftKey && /^[cx]$/i.test(key);

function markCopy(event: ClipboardEvent): void {
  event.preventDefault();
  event.clipboardData?.setData(copiedInPage, "1");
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
        if (!copies(event)) event.preventDefault();
        input.send({ type: "keypress", keys });
      }}
      onCopy={markCopy}
      onCut={markCopy}
      onPaste={(event) => {
        const clipboard = event.clipboardData;
        if (clipboard?.getData("text/plain") && !clipboard.types.includes(copiedInPage)) return;
        event.preventDefault();
        input.send({ type: "keypress", keys: ["Control", "v"] });
      }}
      onInput={(event) => event.isComposing || sendText(event)}
      onCompositionEnd={sendText}
    />
  );
}
