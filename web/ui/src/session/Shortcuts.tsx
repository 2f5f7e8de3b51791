import { useRef } from "preact/hooks";
import { Button } from "../common/Button.tsx";
import { useShortcuts } from "../common/hooks.ts";
import type { View } from "./view.ts";

const help: [keys: string[], does: string][] = [
  [["↑", "↓"], "Previous or next line (also K and J)"],
  [["←", "→"], "Previous or next picture"],
  [["Home"], "First line"],
  [["End"], "Follow the newest (also L)"],
  [["Space"], "Play or pause the filmstrip"],
  [["1", "2", "3"], "The action, the page before it, the page after it"],
  [["F8"], "Hand back after taking over"],
  [["?"], "This list"],
];

export function Shortcuts({ feed, cursor }: View) {
  const dialog = useRef<HTMLDialogElement>(null);
  const show = () => dialog.current?.showModal();
  const { rows, frames } = feed.trace;
  const up = () => cursor.move(rows, -1);
  const down = () => cursor.move(rows, 1);
  const follow = () => cursor.select();
  useShortcuts({
    ArrowUp: up,
    k: up,
    ArrowDown: down,
    j: down,
    ArrowLeft: () => cursor.move(frames, -1),
    ArrowRight: () => cursor.move(frames, 1),
    Home: () => cursor.select(rows[0]?.event.seq),
    End: follow,
    l: follow,
    " ": cursor.togglePlay,
    "?": show,
  });
  return (
    <div class="shortcuts">
      <Button look="bare" icon="keys" label="Keyboard shortcuts" onClick={show} />
      <dialog ref={dialog} class="card" aria-labelledby="shortcuts">
        <form method="dialog">
          <h2 id="shortcuts">Keyboard shortcuts</h2>
          <Button look="bare" icon="cross" label="Close" />
        </form>
        <dl class="facts">
          {help.map(([keys, does]) => (
            <div key={does}>
              <dt>
                {keys.map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </dt>
              <dd>{does}</dd>
            </div>
          ))}
        </dl>
      </dialog>
    </div>
  );
}
