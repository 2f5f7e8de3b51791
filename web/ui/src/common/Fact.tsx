import type { ComponentChildren } from "preact";
import type { Tone } from "./Status.tsx";

/** A line of a `dl.facts`. It is left out when it has no value. */
export function Fact({ name, value, tone }: { name?: string; value: ComponentChildren; tone?: Tone }) {
  if (!value) return null;
  return (
    <div>
      <dt>{name}</dt>
      <dd class={tone}>{value}</dd>
    </div>
  );
}
