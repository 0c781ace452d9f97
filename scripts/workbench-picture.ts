// Takes docs/workbench.png: the first visit, which shows examples/robots.txt. Build first.
import { fileURLToPath } from 'node:url';
import { launchChromium, startUi } from '../test/web/launch.ts';

const ui = await startUi();
const browser = await launchChromium();
try {
  const viewport = { width: 1400, height: 830 };
  const page = await browser.newPage({ viewport, deviceScaleFactor: 1.5 });
  await page.goto(ui.url);
  for (const part of ['.grid td', '.contest', '.cm-lint-marker'])
    await page.locator(part).first().waitFor();
  await page.screenshot({ path: fileURLToPath(new URL('../docs/workbench.png', import.meta.url)) });
} finally {
  await browser.close();
  ui.stop();
}
