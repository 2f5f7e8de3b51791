import { useListener } from "../common/hooks.ts";
import { pointOf } from "../common/pointer.ts";
import type { Action, Size } from "../wire.ts";
import type { Editor } from "./editor.ts";

/** Lies over the picture while a person points at something to expect. They can still scroll. */
export function Picker({ editor, display, act }: { editor: Editor; display: Size; act?(action: Action): void }) {
  useListener(document, "keydown", (event: KeyboardEvent) => event.key === "Escape" && editor.setPointing(false));
  const box = editor.pointed?.box;
  return (
    <button
      type="button"
      class="picker"
      aria-label="The page. Click what you expect to see, or press Escape."
      onClick={(event) => editor.point(pointOf(event, display))}
      onWheel={(event) => {
        event.preventDefault();
        act?.({ type: "scroll", ...pointOf(event, display), scroll_y: Math.round(event.deltaY) });
        if (box) editor.setPointing(true); // what was picked has moved
      }}
    >
      <svg viewBox={`0 0 ${display.width} ${display.height}`} aria-hidden="true">
        {box && <rect x={box.x - 3} y={box.y - 3} width={box.width + 6} height={box.height + 6} rx="6" />}
      </svg>
    </button>
  );
}
