import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { exported } from "../exported.ts";
import { stored } from "../storage.ts";
import { Button } from "./Button.tsx";
import { useListener } from "./hooks.ts";
import { Icon } from "./Icon.tsx";
import type { Tone } from "./Status.tsx";

const systemDark = matchMedia("(prefers-color-scheme: dark)");
const theme = stored("theme"); // empty follows the system

const icon = document.querySelector<HTMLLinkElement>("link[rel=icon]")?.href;

export function applyTheme(): void {
  document.documentElement.style.colorScheme = theme.get();
}

function ThemeSwitch() {
  const [, refresh] = useState({});
  useListener(systemDark, "change", () => refresh({}));
  const system = systemDark.matches ? "dark" : "light";
  const other = (theme.get() || system) === "dark" ? "light" : "dark";
  const change = () => {
    theme.set(other === system ? "" : other);
    applyTheme();
    refresh({});
  };
  return (
    <Button look="bare" icon={other === "dark" ? "moon" : "sun"} label={`Use the ${other} theme`} onClick={change} />
  );
}

export function TopBar({ children }: { children?: ComponentChildren }) {
  return (
    <header class="top">
      <a class="brand" href={exported ? "../report.html" : "#/"} title={exported ? "The report" : "All sessions"}>
        <img src={icon} alt="" width="24" height="24" />
        Pillion
      </a>
      {children}
      <ThemeSwitch />
    </header>
  );
}

export function Banner({ tone, children }: { tone: Tone; children: ComponentChildren }) {
  return (
    <div class={`banner ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <Icon name={tone === "bad" ? "alert" : "info"} />
      {children}
    </div>
  );
}
