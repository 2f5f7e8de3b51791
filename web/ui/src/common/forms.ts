import type { TargetedKeyboardEvent } from "preact";

/** Submits a text box's form on Enter. Shift+Enter still starts a new line. */
export function submitOnEnter(event: TargetedKeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}
