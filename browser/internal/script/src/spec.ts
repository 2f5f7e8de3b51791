// What the overlay is asked to show, and what it answers.

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Choice {
  label: string;
  value: string;
  /** The heading of its option group, or a suggestion's description. */
  group: string;
  disabled: boolean;
  color: string;
  background: string;
}

/** The popup of a form control. */
export interface Widget {
  /** "select", "suggestions", or the type of an input. */
  kind: string;
  anchor: Box;
  label: string;
  value: string;
  choices: Choice[];
  min: string;
  max: string;
  step: string;
  required: boolean;
  locale: string;
  /** The page's own date, as yyyy-mm-dd. */
  today: string;
}

/** A dialog of the browser's. */
export interface Dialog {
  kind: "alert" | "confirm" | "prompt" | "beforeunload" | "signin" | "files" | "address";
  site: string;
  message: string;
  value: string;
  files: { name: string; size: number }[] | null;
  multiple: boolean;
}

export interface Outcome {
  /** What was chosen or entered. Null is a refusal. */
  values: string[] | null;
  /** False while a picker stays open after setting a value. */
  closed: boolean;
}
