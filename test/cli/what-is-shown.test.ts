import { expect, test } from 'vitest';
import { robotwise, scratch } from '../support/command.ts';
import { forAll } from '../support/files.ts';

test.each(['lint new.txt', 'diff old.txt new.txt', 'overlaps new.txt'])(
  '%s quotes a rule without the password in it',
  async (command) => {
    const address = 'https://kim:hunter2@shop.example/';
    const cwd = scratch({
      'old.txt': forAll('Allow: /'),
      'new.txt': forAll(`Disallow: /*${address}`, `Allow: /go?u=${address}x`),
    });
    const { stdout } = await robotwise(command.split(' '), { cwd });
    expect(stdout).toContain('https://shop.example/');
    expect(stdout).not.toContain('hunter2');
  },
);

test.each([['https://a.example/x'], ['/x', '--site', 'a.example']])(
  'check %s names the files of an archive that it did not use',
  async (...urls) => {
    const cwd = scratch({ 'a.example.txt': forAll('Allow: /'), 'notes.csv': 'a,b\n' });
    const { stderr } = await robotwise(['check', ...urls, '--robots', '.'], { cwd });
    expect(stderr).toMatch(/No site's answer was read from .*notes\.csv/);
  },
);
