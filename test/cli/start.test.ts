import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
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
  const savedFor = (source) => join(compiled, `${crc32(source)}.bin`);
  const read = (name) => readFileSync(join(sources, name), 'utf8');
  const name = readdirSync(sources).find(
    (each) => each.endsWith('.cjs') && read(each).includes(SAID),
  );
  const source = read(name);
  /** Changes a phrase in a source and keeps its length. Gives the path of code saved for that. */
  const edit = () => {
    const edited = source.replaceAll(SAID, EDITED);
    writeFileSync(join(sources, name), edited);
    return savedFor(edited);
  };
  return { compiled, saved: savedFor(source), check, edit };
}

test('the command runs the code that the build compiled', async () => {
  const { saved, check, edit } = copyOfCommand();
  cpSync(saved, edit());
  expect(await check()).toContain(SAID);
});

test('but not once a source has been patched', async () => {
  const { check, edit } = copyOfCommand();
  edit();
  expect(await check()).toContain(EDITED);
});

test('and it runs without that code, as under another Node, or where it is cut short', async () => {
  const { check, compiled, saved } = copyOfCommand();
  writeFileSync(saved, readFileSync(saved).subarray(0, -1000));
  expect(await check()).toContain(SAID);
  rmSync(compiled, { recursive: true });
  expect(await check()).toContain(SAID);
});
