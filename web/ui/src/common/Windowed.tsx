import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { useNearView } from "./hooks.ts";

const chunkSize = 50;
const guessedHeight = 32;

interface Props<T> {
  items: T[];
  /** The index of an item that must be in the page wherever the list is scrolled to. */
  pinned?: number;
  /** Gives an item's keyed `li`. */
  render(item: T): VNode;
}

/** A list of any length, inside a `.scroll`. Only the chunks near the view are in the page; items may differ in height. */
export function Windowed<T>({ items, pinned = 0, render }: Props<T>) {
  const starts = Array.from({ length: Math.ceil(items.length / chunkSize) }, (_, i) => i * chunkSize);
  return (
    <>
      {starts.map((start) => (
        <Chunk
          key={start}
          items={items.slice(start, start + chunkSize)}
          keep={Math.abs(pinned - start - chunkSize / 2) <= chunkSize}
          render={render}
        />
      ))}
    </>
  );
}

function Chunk<T>({ items, keep, render }: Props<T> & { keep: boolean }) {
  const list = useRef<HTMLOListElement>(null);
  const height = useRef<number | undefined>(undefined);
  const shown = useNearView(list) || keep;
  if (!shown && list.current?.firstChild) height.current = list.current.offsetHeight;
  return (
    <ol ref={list} style={{ height: shown ? "" : `${height.current ?? items.length * guessedHeight}px` }}>
      {shown && items.map(render)}
    </ol>
  );
}
