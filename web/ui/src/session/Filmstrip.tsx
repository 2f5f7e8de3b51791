import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { imageURL } from "../api.ts";
import { Button } from "../common/Button.tsx";
import { useListener } from "../common/hooks.ts";
import { Icon } from "../common/Icon.tsx";
import { number } from "../format.ts";
import { describe } from "./describe.ts";
import { rowAt, shotOf } from "./trace.ts";
import type { View } from "./view.ts";

const pitch = 96; // a frame and its gap, in pixels
const spotsHigh = 15; // a spot's radius goes so many times into a picture's height

export function Filmstrip(view: View) {
  const { feed, cursor } = view;
  const { frames } = feed.trace;
  const { row } = cursor;
  // A test step is shown by the page after its last action.
  const index = row
    ? Math.max(0, rowAt(frames, (row.end?.type === "step_ended" ? row.end : row.event).seq))
    : frames.length - 1;
  return (
    <section class="filmstrip" aria-label="Filmstrip">
      <Frames {...view} index={index} />
      <div class="scrubber">
        <Button
          look="bare"
          icon={cursor.playing ? "pause" : "play"}
          label={cursor.playing ? "Stop playing" : "Play"}
          disabled={frames.length < 2}
          onClick={cursor.togglePlay}
        />
        <input
          type="range"
          aria-label="Picture"
          min={1}
          max={frames.length}
          value={index + 1}
          style={{ "--done": `${(100 * index) / Math.max(1, frames.length - 1)}%` }}
          onInput={(event) => cursor.select(frames[event.currentTarget.valueAsNumber - 1]?.event.seq)}
        />
        <span class="soft">
          {number(index + 1)} / {number(frames.length)}
        </span>
      </div>
    </section>
  );
}

/** The thumbnails. Only those near the view are in the page. */
function Frames({ feed, session, cursor, index }: View & { index: number }) {
  const { frames } = feed.trace;
  const strip = useRef<HTMLDivElement>(null);
  const [left, setLeft] = useState(0);
  const reveal = () => {
    const box = strip.current;
    if (!box) return;
    const [least, most] = [(index + 2) * pitch - box.clientWidth, (index - 1) * pitch];
    box.scrollLeft = Math.max(least, Math.min(most, box.scrollLeft));
    setLeft(box.scrollLeft);
  };
  useLayoutEffect(reveal, [index]);
  useListener(window, "resize", reveal);

  const { width, height } = session.display;
  const first = Math.max(0, Math.floor(left / pitch) - 2);
  const shown = frames.slice(first, first + Math.ceil(Math.max(screen.width, innerWidth) / pitch) + 4);
  return (
    <div class="frames" ref={strip} onScroll={(event) => setLeft(event.currentTarget.scrollLeft)}>
      <div style={{ width: `${frames.length * pitch}px`, paddingLeft: `${first * pitch}px`, "--pitch": `${pitch}px` }}>
        {shown.map((row, i) => {
          const shot = shotOf(row);
          const { icon, tone = "plain", title, subject = "" } = describe(row);
          const { x, y = 0 } = row.event.type === "action_started" ? row.event.action : {};
          const name = `${title} ${subject.slice(0, 80)}`;
          return (
            <button
              type="button"
              key={row.event.seq}
              class={`thumbnail ${tone}`}
              aria-label={`Picture ${first + i + 1}`}
              title={name}
              aria-current={Boolean(cursor.row) && first + i === index}
              tabIndex={first + i === index ? 0 : -1}
              onClick={() => cursor.select(row.event.seq)}
            >
              {shot && <img src={imageURL(session, shot.image, 160)} alt="" loading="lazy" />}
              {x !== undefined && !row.unseen && (
                <svg class="spot" viewBox={`0 0 ${width} ${height}`} aria-hidden="true">
                  <circle cx={x} cy={y} r={height / spotsHigh} vector-effect="non-scaling-stroke" />
                </svg>
              )}
              <Icon name={icon} />
            </button>
          );
        })}
      </div>
    </div>
  );
}
