import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, runProgram, scratch } from '../support/command.ts';

const [SAID, EDITED] = ['so it obeys', 'so it heeds'];

function copyOfCommand() {
  const folder = scratch({ 'robots.txt': 'User-agent: *\nDisallow: /b\n' });
  for (const part of ['cli', 'command'])
    cpSync(join(ROOT, 'dist', part), join(folder, part), { recursive: true });
  const sources = join(folder, 'command');
  const compiled = join(sources, `${process.version}-${process.platform}-${process.arch}`);
  const check = async () => {
    const args = ['cli/main.js', 'check', '--robots', 'robots.txt', '/a'];
    const { stdout } = await runProgram(process.execPath, args, { cwd: folder });
    return stdout;
  };
  const names = readdirSync(compiled).map((name) => name.replace(/\.bin$/, ''));
  /** Changes a phrase in each source, and keeps its length. */
  const edit = (alsoInSavedCopy) => {
    for (const name of names) {
      const source = Buffer.from(
        readFileSync(join(sources, name), 'utf8').replaceAll(SAID, EDITED),
      );
      writeFileSync(join(sources, name), source);
      if (alsoInSavedCopy) writeFileSync(join(compiled, `${name}.bin`), source, { flag: 'r+' });
    }
  };
  return { compiled, check, edit };
}

test('the command runs the code that the build compiled', async () => {
  const { check, edit } = copyOfCommand();
  edit(true);
  expect(await check()).toContain(SAID);
});

test('but not once a source has been patched', async () => {
  const { check, edit } = copyOfCommand();
  edit(false);
  expect(await check()).toContain(EDITED);
});

test('and it runs without that code, as under another Node, or where it is cut short', async () => {
  const { check, compiled } = copyOfCommand();
  const path = join(compiled, 'shared.cjs.bin');
  writeFileSync(path, readFileSync(path).subarray(0, -1000));
  expect(await check()).toContain(SAID);
  rmSync(compiled, { recursive: true });
  expect(await check()).toContain(SAID);
});
