// Opening pages in the system's Chromium. Playwright is pinned to a release that runs on Node 18,
// which is Debian 12's.
import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

function findChromium() {
  for (const folder of (process.env.PATH ?? '').split(delimiter)) {
    try {
      accessSync(join(folder, 'chromium'), constants.X_OK);
      return join(folder, 'chromium');
    } catch {
      continue;
    }
  }
  throw new Error("chromium is not installed: run 'make packages'");
}

/** @param {string[]} args */
export function launchBrowser(args = []) {
  return chromium.launch({ executablePath: findChromium(), args });
}

/** A new page, and a list that gathers its console's errors and warnings and its exceptions.
 * @param {import('playwright-core').Browser} browser */
export async function openPage(browser, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 }, ...options });
  /** @type {string[]} */
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.stack ?? error.message));
  page.on('console', (message) => {
    if (['error', 'warning'].includes(message.type())) problems.push(message.text());
  });
  return { page, problems };
}
