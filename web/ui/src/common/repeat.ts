const repeatTime = 600; // a slow double click
const repeatDistance = 24;

/**
 * Swallows the second half of a double click. A press on Stop or Step done puts another
 * control under the pointer at once, and the second press was never meant for that one.
 */
export function ignoreRepeat(first: MouseEvent): void {
  const swallow = (next: MouseEvent) => {
    if (Math.hypot(next.clientX - first.clientX, next.clientY - first.clientY) > repeatDistance) return;
    next.stopImmediatePropagation();
    next.preventDefault();
  };
  addEventListener("click", swallow, { capture: true, signal: AbortSignal.timeout(repeatTime) });
}
