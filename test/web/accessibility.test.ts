import { expect, test } from 'vitest';
import { useWorkbench } from './page.ts';

const open = useWorkbench();

test.each([
  ['light', 1440],
  ['dark', 360],
] as const)(
  '%s, %i pixels wide: no view breaks an axe rule or overflows',
  async (colorScheme, width) => {
    const bench = await open({ colorScheme, viewport: { width, height: 900 } });
    await bench.typeAtEnd('Disalow: private\nNoindex: /a\nDisallow: /b ');
    for (const tab of await bench.page.getByRole('tab').all()) {
      await tab.click();
      expect(await bench.violations(), await tab.innerText()).toEqual([]);
      const overflow = await bench.page.evaluate(
        "[document.documentElement, document.getElementById('panel')].map((box) => box.scrollWidth - box.clientWidth)",
      );
      expect(overflow).toEqual([0, 0]);
    }
  },
);

test('dialogs break no axe rule, and give the focus back', async () => {
  const bench = await open();
  for (const name of ['Choose crawlers', 'From sitemap', 'Share', 'Recent files']) {
    await bench.page.getByRole('button', { name }).press('Enter');
    expect(await bench.violations(), name).toEqual([]);
    await bench.page.keyboard.press('Escape');
    await bench.page.getByRole('button', { name }).and(bench.page.locator(':focus')).waitFor();
  }
});

test('Tab leaves the editor, and arrow keys change the view', async () => {
  const bench = await open();
  await bench.shows(/\d notes?/, 'The file');
  await bench.editor.focus();
  for (const key of ['Tab', 'Tab', 'ArrowRight']) await bench.page.keyboard.press(key);
  await bench.shows('Who gets in');
});
