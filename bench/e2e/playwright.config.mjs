import { defineConfig } from "@playwright/test";
import { CHROME, VIEWPORT } from "../sides.mjs";

export default defineConfig({
  outputDir: process.env.OUT,
  fullyParallel: true,
  reporter: "line",
  use: { baseURL: process.env.SHOP_URL, viewport: VIEWPORT, trace: "on", launchOptions: { executablePath: CHROME } },
});
