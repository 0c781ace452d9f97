import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Browser, Locator, Page } from 'playwright-core';
import { scratchFile } from '../measure.ts';

export interface Timing {
  ms: number;
  /** The longest time for which the page could not have answered a key or a click. */
  longestStall: number;
}

interface Awaited {
  selector: string;
  text: string;
  /** Other cards may still be working. */
  mayBeBusy?: boolean;
}

/** One visit to the workbench, in a renderer process of its own. */
export class Visit {
  readonly page: Page;
  readonly editor: Locator;

  private constructor(page: Page) {
    this.page = page;
    this.editor = page.getByRole('textbox', { name: 'robots.txt', exact: true });
  }

  static async start(browser: Browser, url: string, file: string | Uint8Array): Promise<Visit> {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(120_000);
    await page.addInitScript({ path: fileURLToPath(new URL('probe.js', import.meta.url)) });
    await page.goto(url);
    const visit = new Visit(page);
    await page.locator('header input[type=file]').setInputFiles(scratchFile('robots.txt', file));
    await visit.click('Dismiss');
    await visit.settle();
    return visit;
  }

  click(name: string): Promise<void> {
    return this.page.getByRole('button', { name, exact: true }).click();
  }

  /** Lets the lint that follows an edit start and end. */
  async settle(): Promise<void> {
    await this.page.waitForTimeout(200);
    await this.page.locator('[aria-busy=true]').first().waitFor({ state: 'detached' });
  }

  async time(eventType: string, act: () => Promise<unknown>, until: Awaited): Promise<Timing> {
    const given = JSON.stringify([eventType, until.selector, until.text, until.mayBeBusy]);
    await this.page.evaluate(`void (globalThis.timing = timeAnswer(...${given}))`);
    await act();
    return this.page.evaluate('timing');
  }

  /** Closes the page, and gives the peak resident memory of its process, workers included. */
  async end(): Promise<string> {
    const session = await (this.page.context().browser() as Browser).newBrowserCDPSession();
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    const peaks = processInfo
      .filter(({ type, id }) => type === 'renderer' && existsSync(`/proc/${id}/status`))
      .map(({ id }) => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, 'utf8'))?.[1] ?? 0);
    await this.page.close();
    if (peaks.length === 0) return 'measured only on Linux';
    return `${Math.round((Math.max(...peaks.map(Number)) * 1024) / 1e6)} MB`;
  }
}
