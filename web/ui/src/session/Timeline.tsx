import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "../common/Icon.tsx";
import { Windowed } from "../common/Windowed.tsx";
import { duration } from "../format.ts";
import { href } from "../route.ts";
import { describe } from "./describe.ts";
import { type Row, rowAt } from "./trace.ts";
import type { View } from "./view.ts";

const longestText = 600; // more than a row can show; the inspector has all of it
const margin = 48;

export function Timeline(view: View) {
  const { feed, session, cursor } = view;
  const { rows, draft } = feed.trace;
  const scroller = useScroller(cursor.row);
  const pinned = cursor.row ? rowAt(rows, cursor.row.event.seq) : rows.length - 1;
  return (
    <div class="timeline scroll" {...scroller}>
      <Windowed items={rows} pinned={pinned} render={(row) => <Line key={row.event.seq} row={row} {...view} />} />
      {session.live && draft !== undefined && (
        <p class="line thought thinking busy">
          <Icon name="spark" />
          <span class="text">{draft.slice(-longestText / 4) || "Thinking…"}</span>
        </p>
      )}
    </div>
  );
}

/** Keeps the selected row in view. With none it stays at the end, unless the viewer has scrolled up. */
function useScroller(selected?: Row) {
  const ref = useRef<HTMLDivElement>(null);
  const place = useRef({ top: 0, following: true });

  useLayoutEffect(() => {
    place.current.following = !selected;
    const box = ref.current;
    const line = box?.querySelector<HTMLElement>("[aria-current=step]");
    if (!box || !line) return;
    // scrollIntoView would also scroll the page, away from the picture, on a narrow screen.
    const [outer, inner] = [box.getBoundingClientRect(), line.getBoundingClientRect()];
    box.scrollTop += Math.min(inner.top - outer.top - margin, Math.max(0, inner.bottom - outer.bottom + margin));
    if (box.contains(document.activeElement)) line.focus({ preventScroll: true });
  }, [selected]);

  useLayoutEffect(() => {
    if (place.current.following) ref.current?.scrollTo(0, ref.current.scrollHeight);
  });

  const onScroll = () => {
    if (!ref.current || selected) return;
    const { scrollTop: top, scrollHeight, clientHeight } = ref.current;
    const atEnd = scrollHeight - clientHeight - top < margin;
    place.current = { top, following: atEnd || (place.current.following && top >= place.current.top) };
  };
  return { ref, onScroll };
}

function Line({ row, feed, session, cursor }: View & { row: Row }) {
  const { icon, tone = "plain", look = "", title, subject, literal, text } = describe(row);
  const { event, end } = row;
  const select = (click: MouseEvent) => {
    if (click.ctrlKey || click.metaKey || click.shiftKey) return;
    click.preventDefault();
    cursor.select(event.seq);
  };
  return (
    <li>
      <a
        class={`line ${tone} ${look}`}
        style={{ "--depth": row.depth }}
        href={href({ session: session.id, seq: event.seq })}
        aria-current={row === cursor.row ? "step" : undefined}
        tabIndex={row === (cursor.row ?? feed.trace.rows.at(-1)) ? 0 : -1}
        onClick={select}
      >
        <Icon name={icon} />
        {title && (
          <span class="clip">
            <strong>{title}</strong>{" "}
            {subject && <span class={literal ? "literal" : "subject"}>{subject.slice(0, longestText)}</span>}
          </span>
        )}
        {end && "duration_ms" in end && <span class="took">{duration(end.duration_ms)}</span>}
        {text && <span class="text">{text.slice(0, longestText)}</span>}
      </a>
    </li>
  );
}
