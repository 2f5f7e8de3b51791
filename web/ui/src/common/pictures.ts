import { server } from "../api.ts";

/** Hides a picture that could not be loaded, and asks for it again when the server is back. */
export function watchPictures(): void {
  const mark = ({ target, type }: Event) => {
    if (target instanceof HTMLImageElement) target.toggleAttribute("data-broken", type === "error");
  };
  document.addEventListener("error", mark, { capture: true });
  document.addEventListener("load", mark, { capture: true });
  server.addEventListener("change", () => {
    if (!server.reachable) return;
    for (const image of document.querySelectorAll<HTMLImageElement>("[data-broken]"))
      image.setAttribute("src", image.src);
  });
}
