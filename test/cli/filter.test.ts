import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, it, vi } from 'vitest';
import { ARCHIVE, manyRows, SHOP } from '../jobs/filter/support.ts';
import { COMMAND, robotwise, runProgram, scratch } from '../support/command.ts';
import { jsonLines } from '../support/warc.ts';

const BASE = ['filter', '--robots', 'robots.warc.gz', '--agent', 'CCBot'];

function project(files: Record<string, string | Uint8Array>) {
  const cwd = scratch({ 'robots.warc.gz': ARCHIVE, ...files });
  return {
    cwd,
    read: (name: string) => readFileSync(join(cwd, name), 'utf8'),
    filter: (line: string, input?: string) =>
      robotwise([...BASE, ...line.split(' ')], { cwd, input }),
  };
}

describe('to standard output', () => {
  it('prints rows, and the summary apart from them', async () => {
    const { all, kept } = manyRows(6);
    const { filter, read } = project({});
    const result = await filter('- --dropped d.jsonl --summary s.json', all);
    expect(result).toMatchObject({
      status: 0,
      stdout: kept,
      stderr: expect.stringMatching(/^Kept 4 of 6 rows/),
    });
    expect(JSON.parse(read('s.json'))).toMatchObject({ read: 6, kept: 4, reasons: { blocked: 2 } });
    expect(read('d.jsonl').trim().split('\n')).toHaveLength(2);
    expect(JSON.parse((await filter('- --format json', all)).stderr).dropped).toBe(2);
  });

  it.each(['', ' --index index'])(
    'gives the same with threads inside one file%s',
    async (flags) => {
      const { all, kept } = manyRows(160_000);
      const { filter, read } = project({
        a: all,
        'more.jsonl.gz': gzipSync(
          jsonLines({ url: 'shop.example', text: SHOP, time: '2026-06-01' }),
        ),
      });
      const one = await filter(`a --robots more.jsonl.gz --threads 1 --dropped one${flags}`);
      const three = await filter(`a --robots more.jsonl.gz --threads 3 --dropped three${flags}`);
      expect([one.stdout === kept, three.stdout === kept, read('one') === read('three')]).toEqual([
        true,
        true,
        true,
      ]);
      expect(three.stderr).toBe(one.stderr);
    },
  );

  it('does not exit with 0 when its reader leaves', async () => {
    const { cwd } = project({ a: manyRows(60_000).all });
    const script = 'set -o pipefail; "$@" | head -1';
    const { status } = await runProgram(
      'bash',
      ['-c', script, '', process.execPath, COMMAND, ...BASE, 'a'],
      { cwd },
    );
    expect(status).toBe(2);
  });

  it('does not let the dropped rows replace the kept ones', async () => {
    const { cwd } = project({ a: manyRows(3).all });
    const command = [process.execPath, COMMAND, ...BASE, 'a', '--dropped', 'b'];
    const { status, stderr } = await runProgram('bash', ['-c', '"$@" > b', '', ...command], {
      cwd,
    });
    expect([status, stderr]).toEqual([2, expect.stringMatching(/kept rows go to that file/)]);
  });

  it.each([
    ['a --dropped a', /holds other data/],
    ['a --summary robots.warc.gz', /holds other data/],
    ['a --dropped -', /take a file/],
    ['a --out .', /holds other data/],
    ['a --column link', /no field "link".*--column/],
    ['a --shard 4/3', /K from 0/],
    ['a --queue redis://127.0.0.1:1', /needs --out/],
    ['a --out o --queue redis://u:secret@127.0.0.1:1', /^error: Cannot use redis:\/\/127.0.0.1:1/],
    ['absent', /Cannot read absent: no such file/],
    ['a --robots a', /is not an archive/],
  ])('refuses %s', async (line, message) => {
    const { all } = manyRows(3);
    const { filter, read } = project({ a: all });
    expect(await filter(line)).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
    expect(read('a')).toBe(all);
  });
});

it('writes valid gzip for a gzipped input with no rows', async () => {
  const { filter, cwd } = project({ 'a.gz': gzipSync('') });
  await filter('a.gz --out o');
  expect([...readFileSync(join(cwd, 'o/a.gz')).subarray(0, 2)]).toEqual([0x1f, 0x8b]);
});

describe('to a folder', () => {
  const [a, b, c] = ['a', 'b', 'c'].map((name) => manyRows(9, name));
  const FILES = {
    'in/a.jsonl': a.all,
    'in/x/a.jsonl.gz': gzipSync(b.all),
    'in/y/a.jsonl': c.all,
    'in/_SUCCESS': '',
  };

  it('writes a file for each input, and does again only what is missing or changed', async () => {
    const { cwd, filter, read } = project(FILES);
    const run = async () =>
      JSON.parse((await filter('in --out in/out --dropped d --format json')).stdout);
    const first = await run();
    expect(first).toMatchObject({ read: 27, kept: 18, files: { total: 3, resumed: 0 } });
    expect(gunzipSync(readFileSync(join(cwd, 'in/out/x/a.jsonl.gz'))).toString()).toBe(b.kept);
    const [dropped, { ino }] = [read('d'), statSync(join(cwd, 'in/out/x/a.jsonl.gz'))];

    rmSync(join(cwd, 'in/out/a.jsonl'));
    expect(await run()).toEqual({ ...first, files: { total: 3, resumed: 2 } });
    expect([read('d'), statSync(join(cwd, 'in/out/x/a.jsonl.gz')).ino]).toEqual([dropped, ino]);

    writeFileSync(join(cwd, 'in/y/a.jsonl'), a.all + c.all);
    await run();
    expect([read('in/out/a.jsonl'), read('in/out/y/a.jsonl')]).toEqual([a.kept, a.kept + c.kept]);
  });

  it('refuses to resume under other settings, or over the output of another input', async () => {
    const { cwd, filter, read } = project(FILES);
    await filter('in/a.jsonl --out out --summary out/summary.md');
    expect(read('out/summary.md')).toContain('Kept 6 of 9 rows');
    expect((await filter('in --out out --agent GPTBot --unknown keep')).stderr).toMatch(
      /another value of "agents" and "unknown"/,
    );
    expect((await filter('in/y/a.jsonl --out out')).stderr).toMatch(/holds other data/);
    writeFileSync(join(cwd, 'robots.warc.gz'), Buffer.concat([ARCHIVE, ARCHIVE]));
    expect((await filter('in --out out')).stderr).toMatch(/another value of "archive"/);
    expect(read('out/a.jsonl')).toBe(a.kept);
  });

  it.each([
    [0, 1],
    [1, 2],
  ])('covers every input once with shards %i and %i of 2', async (...shards) => {
    const { filter, read } = project(FILES);
    const results = await Promise.all(
      shards.map((k) => filter(`in --out out --shard ${k}/2 --format json`)),
    );
    expect(results.map(({ stdout }) => JSON.parse(stdout).read).sort()).toEqual([18, 9]);
    expect([read('out/a.jsonl'), read('out/y/a.jsonl')]).toEqual([a.kept, c.kept]);
  });

  it.each(['in/b.jsonl', 'in/b.jsonl.gz'])(
    'holds rows once when an input becomes %s',
    async (name) => {
      const { cwd, filter } = project({ 'in/a.jsonl': a.all, 'in/c.jsonl': c.all });
      await filter('in --out out');
      rmSync(join(cwd, 'in'), { recursive: true });
      cpSync(scratch({ [name]: name.endsWith('.gz') ? gzipSync(a.all) : a.all }), cwd, {
        recursive: true,
      });
      const { stdout } = await filter('in --out out');
      expect(readdirSync(join(cwd, 'out')).sort()).toEqual([
        '.robotwise',
        name.slice(3),
        'c.jsonl',
      ]);
      expect(stdout).toMatch(/also holds rows of other inputs.*out\/c\.jsonl/s);
    },
  );

  it('knows an archive by its content and its hosts, and an input by more than its date', async () => {
    const { cwd, read } = project({ a: a.all, 'r/shop.example': 'User-agent: *\nDisallow: /cart' });
    const run = () => robotwise('filter a --robots r --agent CCBot --out out'.split(' '), { cwd });
    const rewrite = (name: string, text: string) => {
      writeFileSync(join(cwd, name), text);
      utimesSync(join(cwd, name), 1000, 1000);
    };
    rewrite('a', a.all);
    await run();
    rewrite('a', b.all);
    rewrite('r/shop.example', 'User-agent: *\nDisallow: /cart');
    expect([(await run()).status, read('out/a')]).toEqual([0, b.kept]);
    renameSync(join(cwd, 'r/shop.example'), join(cwd, 'r/news.example'));
    expect((await run()).stderr).toMatch(/another value of "archive"/);
    renameSync(join(cwd, 'r/news.example'), join(cwd, 'r/shop.example'));
    rewrite('r/shop.example', 'User-agent: *\nDisallow: /page');
    expect((await run()).stderr).toMatch(/another value of "archive"/);
  });

  it.each([
    'in --summary out/a.jsonl',
    'in --summary in/y/a.jsonl',
    'in --shard 1/2 --dropped out/a.jsonl',
    'in/x --summary out/a.jsonl',
    'in --summary out/.robotwise/settings.json',
  ])('lets no report replace data: %s', async (line) => {
    const { filter, read } = project(FILES);
    await filter('in/a.jsonl --out out');
    expect((await filter(`${line} --out out`)).stderr).toMatch(/holds other data/);
    expect([read('out/a.jsonl'), read('in/y/a.jsonl')]).toEqual([a.kept, c.all]);
  });

  it('gathers the dropped rows of shards that name one file, and of no others', async () => {
    const { filter, read } = project(FILES);
    await Promise.all([0, 1].map((k) => filter(`in --out out --shard ${k}/2 --dropped shared`)));
    await filter('in --out out --shard 1/2 --dropped own');
    await filter('in --out out --dropped all');
    expect([read('shared'), read('own').trim().split('\n').length]).toEqual([read('all'), 3]);
  });

  it('gives each of several runs on one folder the whole answer', async () => {
    const names = Array.from({ length: 40 }, (_, at) => `in/${at}`);
    const { filter, read } = project(Object.fromEntries(names.map((name) => [name, a.all])));
    const runs = await Promise.all(
      ['', ' --dropped d1', ' --dropped d2'].map((more) => filter(`in --out out${more}`)),
    );
    for (const { stdout, stderr } of runs)
      expect([stderr, stdout]).toEqual(['', expect.stringMatching(/^Kept 240 of 360 rows/)]);
    expect([read('d1').trim().split('\n').length, read('d2')]).toEqual([120, read('d1')]);
  });

  it('names what it skips in a folder', async () => {
    const skipped = ['in/.a', 'in/LICENSE', 'in/_SUCCESS', 'in/_temporary'];
    const { filter } = project({
      'in/.a': a.all,
      'in/LICENSE': 'MIT',
      'in/_SUCCESS': '',
      'in/_temporary/0/a.jsonl': a.all,
      'in/_part=1/readme_texts.jsonl': b.all,
      'in/license_plates.jsonl': c.all,
    });
    const summary = JSON.parse((await filter('in --out out --format json')).stdout);
    expect([summary.read, summary.skipped.sort()]).toEqual([18, skipped]);
    expect((await filter('in')).stderr).toContain('in/_temporary');
  });

  it('finishes a folder of version 1 by making all its outputs again, and keeps the old ones', async () => {
    const { cwd, filter, read } = project({ 'in/a.jsonl': a.all, 'in/b.jsonl': b.all });
    cpSync(join(import.meta.dirname, '../stored/filter-begun-1'), join(cwd, 'out'), {
      recursive: true,
    });
    const old = read('out/a.jsonl');
    expect((await filter('in --out out --unknown keep')).stderr).toMatch(/another value of/);
    expect((await filter('in --out out --ever')).stderr).toMatch(/another value of "ever/);
    expect((await filter('in/b.jsonl --out out')).stderr).toMatch(
      /Also give the inputs of a.jsonl/,
    );
    expect((await filter('in --out out --shard 1/2')).status).toBe(0);
    expect(existsSync(join(cwd, 'out/a.jsonl'))).toBe(false);
    expect((await filter('in --out out')).stdout).toMatch(/^Kept 12 of 18 rows/);
    expect([read('out/a.jsonl'), read('out/.robotwise/replaced/a.jsonl')]).toEqual([a.kept, old]);
  });

  it('does the other inputs when one is broken, and writes nothing for that one', async () => {
    const { cwd, filter, read } = project({ ...FILES, 'in/0.gz': gzipSync(a.all).subarray(0, -9) });
    expect(await filter('in --out out')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/1 input could not.*\n.*0\.gz/),
    });
    expect([existsSync(join(cwd, 'out/0.gz')), read('out/a.jsonl')]).toEqual([false, a.kept]);
  });

  it('shows no part of a file after a kill, and resumes', async () => {
    const big = manyRows(300_000);
    const { cwd, filter, read } = project({ 'in/1': a.all, 'in/2': big.all });
    const child = spawn(
      process.execPath,
      [COMMAND, ...BASE, 'in', '--out', 'out', '--threads', '1'],
      { cwd },
    );
    const exited = once(child, 'exit');
    const drafts = () =>
      readdirSync(join(cwd, 'out/.robotwise')).filter((name) => name.endsWith('.drafts'));
    await vi.waitFor(() => expect([read('out/1'), drafts().length]).toEqual([a.kept, 1]), {
      interval: 5,
      timeout: 30_000,
    });
    child.kill('SIGKILL');
    await exited;
    expect(!existsSync(join(cwd, 'out/2')) || read('out/2') === big.kept).toBe(true);
    expect((await filter('in --out out')).stdout).toMatch(/^Kept 200,006 of 300,009 rows/);
    expect([read('out/2') === big.kept, drafts()]).toEqual([true, []]);
  });
});
