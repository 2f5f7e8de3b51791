import { Icon, type IconName } from "./Icon.tsx";
import { ignoreRepeat } from "./repeat.ts";

interface Props {
  label: string;
  icon?: IconName;
  /** "bare" shows only the icon. */
  look?: "primary" | "bare";
  /** A tooltip. */
  hint?: string;
  disabled?: boolean;
  pressed?: boolean;
  /** Takes a double click for one press. */
  once?: boolean;
  /** Without it the button submits its form. */
  onClick?: () => void;
}

export function Button({ label, icon, look, hint, disabled, pressed, once, onClick }: Props) {
  const press = (event: MouseEvent) => {
    if (once) ignoreRepeat(event);
    onClick?.();
  };
  const bare = look === "bare";
  return (
    <button
      type={onClick ? "button" : "submit"}
      class={`button ${look ?? ""}`}
      aria-label={bare ? label : undefined}
      title={hint ?? (bare ? label : undefined)}
      disabled={disabled}
      aria-pressed={pressed}
      onClick={press}
    >
      {icon && <Icon name={icon} />}
      {!bare && label}
    </button>
  );
}

interface ChoiceProps<T> {
  label: string;
  options: readonly T[];
  value?: T;
  onChange(value: NoInfer<T>): void;
}

/** A row of buttons of which one is pressed. */
export function Choice<T extends string>({ label, options, value, onChange }: ChoiceProps<T>) {
  return (
    <fieldset class="choice" aria-label={label}>
      {options.map((option) => (
        <button type="button" key={option} aria-pressed={option === value} onClick={() => onChange(option)}>
          {option}
        </button>
      ))}
    </fieldset>
  );
}
