import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { GzipError, gunzip } from '../../../src/core/bytes/index.ts';
import { openArchive } from '../../../src/entries/archive.ts';
import { unpacked } from '../../../src/io/compression/index.ts';
import { scratch } from '../../support/command.ts';
import { jsonLines, response } from '../../support/warc.ts';

const lines = (count) =>
  Array.from(
    { length: count },
    (_, at) => `${createHash('md5').update(`${at}`).digest('hex')}\n`,
  ).join('');
const [SMALL, LARGE] = [lines(3), lines(9000)];
const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const flipped = (gzip, fromEnd) =>
  gzip.map((byte, at) => (at === gzip.length - fromEnd ? ~byte : byte));

describe.each([
  ['in Node', unpacked],
  ['in the page', gunzip],
])('%s', (_, reader) => {
  async function read(file, size = 65_536) {
    const pieces = [];
    for (let at = 0; at < file.length; at += size) pieces.push(file.subarray(at, at + size));
    const given = [];
    try {
      for await (const piece of reader(pieces)) given.push(piece);
      return { text: String(Buffer.concat(given)) };
    } catch (error) {
      expect(error).toBeInstanceOf(GzipError);
      const all = Buffer.concat(given);
      return { sound: String(all.subarray(0, all.length - error.data.suspect)) };
    }
  }

  test('every member is read, across padding and up to a remark', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(
          fc.tuple(fc.constantFrom('', SMALL, LARGE), fc.constantFrom('', '\n', '\0'.repeat(700))),
          { minLength: 1, maxLength: 4 },
        ),
        fc.constantFrom('', '\r\n', 'Cached in 0.1 s\n', '<!--\ncached\n-->'),
        fc.constantFrom(1, 7, 4000, 65_536),
        async (members, tail, size) => {
          const file = bytes(...members.flatMap(([text, gap]) => [gzipSync(text), gap]), tail);
          const text = members.map(([each]) => each).join('');
          expect(await read(file, text.length > 1000 ? size + 9000 : size)).toEqual({ text });
        },
      ),
      { seed: 22, numRuns: 40 },
    ));

  test.each([SMALL, LARGE].map((text) => [text.length, text]))(
    'a fault after a sound member of %i bytes is an error, and the member is given',
    async (_, text) => {
      const sound = gzipSync(text);
      const faults = [flipped(sound, 6), flipped(sound, 2), flipped(sound, sound.length), SMALL];
      const rows = ['https://a.example/x\n', '{"a":1}', '<190>Aug  3 web nginx: a\n<190>b\n'];
      for (const fault of [...faults, ...rows, bytes('<!-- x -->\n', sound), '\x1f'])
        expect(await read(bytes(sound, fault))).toEqual({ sound: text });
      for (const lost of [1, 8, 20]) {
        const cut = (await read(bytes(sound, sound.subarray(0, -lost)))).sound;
        expect([cut.startsWith(text), (text + text).startsWith(cut)]).toEqual([true, true]);
      }
    },
  );
});

const FORMS = {
  'a.warc.gz': (host, text) => response(host, text),
  'a.jsonl.gz': (host, text) => jsonLines({ url: host, text }),
};

describe.each(Object.entries(FORMS))('the archive %s', (name, record) => {
  async function counts(file, index) {
    const folder = scratch({ [name]: file });
    const archive = await openArchive(folder, { index: index && join(folder, '.index') });
    const found = { origins: [...archive.origins()].length, isDamaged: archive.damaged > 0 };
    await archive.close();
    return found;
  }

  test('is read across padding', async () => {
    const [a, b] = ['a.example', 'b.example'].map((host) => gzipSync(record(host, SMALL)));
    const file = bytes(a, Buffer.alloc(512), b, '\n<!-- cached -->');
    expect(await counts(file)).toEqual({ origins: 2, isDamaged: false });
  });

  test.each([
    [2, false],
    [40, false],
    [40, true],
  ])('of %i sites gives no text that fails its checksum (on disk: %s)', async (sites, index) => {
    const records = Array.from({ length: sites }, (_, at) => record(`s${at}.example`, LARGE));
    const file = flipped(gzipSync(bytes(...records), { level: 1 }), 6);
    expect(await counts(file, index)).toEqual({ origins: 0, isDamaged: true });
  });
});
