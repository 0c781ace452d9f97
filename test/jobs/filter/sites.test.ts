import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratch } from '../../support/command.ts';
import { jsonLines, response } from '../../support/warc.ts';
import { filtered } from './support.ts';

const CLOSED = 'User-agent: *\nDisallow: /\n';
const listOf = (...hosts: string[]) => hosts.map((host) => `https://${host}.example/a\n`).join('');

it('shares a reading only among sites that give the same answer', async () => {
  const twice = (host: string) => `{"url":"${host}.example","text":"","url":"e.example"}\n`;
  const table =
    jsonLines(
      { url: 'a.example', text: CLOSED },
      { url: 'b.example', text: CLOSED },
      { url: 'b.example', text: '' },
      ...['c', 'd'].map((host) => ({ url: `${host}.example`, status: 301, location: '/r' })),
      { url: 'https://c.example/r', text: CLOSED },
      { url: 'https://d.example/r', text: '' },
    ) +
    twice('e') +
    twice('f');
  const robots = join(scratch({ 'a.jsonl': table }), 'a.jsonl');
  expect((await filtered({ list: listOf(...'abcdef') }, { robots })).kept).toBe(listOf(...'bde'));
});

it('takes a bot challenge for no answer, with or without its status', async () => {
  const text = '<html>Request unsuccessful. Incapsula incident ID: 1';
  const robots = scratch({
    'a.warc': response('a.example', text),
    'b.jsonl': jsonLines({ url: 'b.example', status: 200, text }, { url: 'c.example', text }),
  });
  const { kept, summary } = await filtered({ list: listOf(...'abc') }, { robots });
  expect([kept, summary.reasons.unreachable]).toEqual(['', 3]);
});

it('gives the same verdicts after it has had to forget files', async () => {
  const hosts = Array.from({ length: 260 }, (_, at) => `s${at}`);
  const padding = `#${'x'.repeat(9999)}\n`.repeat(45);
  const files = hosts.map((host, at) => [
    `${host}.example`,
    `${at % 2 ? CLOSED : 'User-agent: *\nDisallow: /b\n'}# ${host}\n${padding}`,
  ]);
  const robots = scratch(Object.fromEntries(files));
  const { kept } = await filtered(
    { one: listOf(...hosts), two: listOf(...hosts.slice(200)), three: listOf(...hosts) },
    { robots },
  );
  const open = hosts.filter((_, at) => at % 2 === 0);
  expect(kept).toBe(listOf(...open, ...open.slice(100), ...open));
});

it('tells many origins apart, by scheme and port too', async () => {
  const origins = Array.from(
    { length: 3000 },
    (_, at) => `http${at % 2 ? 's' : ''}://s${at >> 2}.example${at & 2 ? ':81' : ''}`,
  );
  const table = jsonLines(...origins.map((url, at) => ({ url, text: at % 3 ? '' : CLOSED })));
  const rows = origins.map((origin) => `${origin}/\n`);
  const { kept } = await filtered(
    { list: rows.join('').repeat(2) },
    { robots: scratch({ 'a.jsonl': table }) },
  );
  expect(kept).toBe(
    rows
      .filter((_, at) => at % 3)
      .join('')
      .repeat(2),
  );
});
