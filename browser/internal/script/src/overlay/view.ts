export interface View {
  element: HTMLElement;
  /** Handles a key, and reports whether it did. */
  onKey?: (event: KeyboardEvent) => boolean;
  /** Called once the element is on the page. */
  shown?: () => void;
}

export type Answer = (values: string[] | null, closed?: boolean) => void;

type Properties<E> = Partial<Omit<E, "style">> & { style?: string };

/** Makes an element. Strings among the children stay text. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Properties<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const pad = (number: number, width = 2): string => String(number).padStart(width, "0");

export const clamp = (value: number, low: number, high: number): number => Math.max(low, Math.min(high, value));

export function range(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}
