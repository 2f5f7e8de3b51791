import { defineConfig } from "@playwright/test";
import { CHROME, VIEWPORT } from "../sides.mjs";

export default defineConfig({
  outputDir: process.env.OUT,
  fullyParallel: true,
  reporter: "line",
  use: { baseURL: process.env.APP_URL, viewport: VIEWPORT, launchOptions: { executablePath: CHROME } },
});
