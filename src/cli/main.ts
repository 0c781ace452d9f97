#!/usr/bin/env node
import { readdirSync } from 'node:fs';
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { NO_ANSWER, reportFailure } from './exit.ts';

const NAMES = readdirSync(new URL('commands', import.meta.url)).map((file) =>
  file.replace('.js', ''),
);

const program = new Command('robotwise')
  .description(manifest.description)
  .version(manifest.version)
  .showHelpAfterError('Add --help to see the usage.')
  .addHelpText('after', '\nExit status: 0 all is well, 1 the answer is no, 2 no answer.')
  .exitOverride();

// Only the command that was asked for is loaded, so that it starts fast.
const asked = NAMES.filter((name) => name === process.argv[2]);
for (const name of asked.length > 0 ? asked : NAMES) {
  (await import(`./commands/${name}.js`)).define(program.command(name));
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : NO_ANSWER;
  else reportFailure(error);
}
