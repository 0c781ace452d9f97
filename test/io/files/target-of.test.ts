import { realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { targetOf } from '../../../src/io/files/replace.ts';
import { scratch } from '../../support/command.ts';

test('a path leads to itself where another run makes the file meanwhile', async () => {
  const folder = realpathSync(scratch());
  for (let round = 0; round < 200; round++) {
    const path = join(folder, `${round}.json`);
    const make = async () => {
      for (let turn = 0; turn < round % 10; turn++) await nextTurn();
      writeFileSync(path, '');
    };
    const [target] = await Promise.all([targetOf(path), make()]);
    expect(target).toBe(path);
  }
});
