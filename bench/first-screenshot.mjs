// Playwright's side of the start-up figure: a whole process, from launch to its first screenshot.

import { chromium } from "playwright-core";

const [executablePath, url] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
await page.goto(url);
await page.screenshot();
console.log("seen");
await browser.close();
