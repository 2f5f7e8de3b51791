const NAMES_PASSWORD = /(passw(or)?d|^pass|^pwd)[\W_]*(\d|confirm\w*)?$/i;

/** A page's Show button makes a password field a text field, which is then known only by its names. */
export function holdsPassword(input: HTMLInputElement): boolean {
  if (input.type !== "text") return input.type === "password";
  const labels = [...(input.labels ?? [])].map((label) => label.textContent);
  const names = [input.autocomplete, input.name, input.id, input.ariaLabel, ...labels];
  return names.some((name) => NAMES_PASSWORD.test(name?.trim() ?? ""));
}
