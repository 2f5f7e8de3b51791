import type { Point } from "../wire.ts";
import type { Acted } from "./trace.ts";

const scrollArrow = 90;
const rings: Record<string, number[]> = { move: [], double_click: [26, 36], triple_click: [26, 36, 46] };

/** Draws an action in display pixels: its target, and its click, drag or scroll. */
export function Marks({ acted: { action, target } }: { acted: Acted }) {
  const { x, y, path, scroll_x = 0, scroll_y = 0 } = action;
  const box = target?.box;
  const reach = scrollArrow / (Math.hypot(scroll_x, scroll_y) || 1);
  return (
    <g class="mark">
      {box && action.type !== "scroll" && (
        <rect x={box.x - 3} y={box.y - 3} width={box.width + 6} height={box.height + 6} rx="6" />
      )}
      {path && <Arrow path={path} />}
      {x !== undefined &&
        y !== undefined &&
        (action.type === "scroll" ? (
          <Arrow
            path={[
              { x, y },
              { x: x + scroll_x * reach, y: y + scroll_y * reach },
            ]}
          />
        ) : (
          <>
            {(rings[action.type] ?? [26]).map((r) => (
              <circle key={r} class="ring" cx={x} cy={y} r={r} />
            ))}
            <circle class="dot" cx={x} cy={y} r="7" />
          </>
        ))}
    </g>
  );
}

function Arrow({ path }: { path: Point[] }) {
  const [first, beforeLast, last] = [path[0], path.at(-2), path.at(-1)];
  if (!first || !beforeLast || !last) return null;
  const degrees = (Math.atan2(last.y - beforeLast.y, last.x - beforeLast.x) * 180) / Math.PI;
  return (
    <>
      <polyline points={path.map(({ x, y }) => `${x},${y}`).join(" ")} />
      <circle class="dot" cx={first.x} cy={first.y} r="7" />
      <path class="dot" d="M8 0-14-12v24z" transform={`translate(${last.x} ${last.y}) rotate(${degrees})`} />
    </>
  );
}

export function Pointer({ at }: { at: Point }) {
  return <path class="pointer" d="M0 0v27l7-6 5 11 5-2-5-11h9z" style={{ translate: `${at.x}px ${at.y}px` }} />;
}
