import { dirname, relative } from 'node:path';
import { importedYaml, importPolicy } from '../../core/import/index.ts';
import { ANSWER_IS_NO, exitWith, NO_ANSWER } from '../exit.ts';
import { outFile, refuseToReplaceSource, save, textAt } from '../generate/save.ts';
import { STDIN } from '../input.ts';
import { notice, write } from '../output.ts';
import { printJson } from '../report.ts';
import type { SharedFlags } from '../shared-options.ts';
import { readSource } from '../source.ts';
import type { Subcommand } from '../subcommand.ts';

interface ImportOptions extends SharedFlags<'text' | 'json'> {
  out?: string;
  force?: boolean;
}

async function run(source: string, options: ImportOptions): Promise<void> {
  const { force, format } = options;
  const out = outFile(options.out);
  if (out !== undefined) refuseToReplaceSource(out, source);
  if (out !== undefined && !force && (await textAt(out)).trim())
    throw new Error(`${out} is not empty. Name another file, or add --force to replace it.`);
  const { robots, fetched } = await readSource(source, { ...options, reportsProblems: true });
  const imported = importPolicy(robots);
  if (!imported.policy) {
    exitWith(imported.refusal.code === 'undecided' ? NO_ANSWER : ANSWER_IS_NO);
    return format === 'json' ? printJson(imported) : notice(`Refused: ${imported.reason}`);
  }
  const site = robots.origin;
  const isFile = !fetched && source !== STDIN;
  const file = isFile ? relative(dirname(out ?? '.'), source).replaceAll('\\', '/') : undefined;
  const yaml = importedYaml(imported, { file, site });
  if (out !== undefined) await save(out, yaml);
  if (format === 'json') return printJson({ ...imported, yaml });
  if (out === undefined) await write(yaml);
  const lines = [
    'The policy does the same as your file, for every crawler and URL.',
    ...imported.notes.map(({ message }) => message),
    'Next: robotwise test checks the file against the expectations, and robotwise generate --write --force replaces it with what the policy makes.',
  ];
  notice([...(out === undefined ? [''] : []), ...lines].join('\n'));
}

export function define(command: Subcommand): void {
  command
    .argument('<source>', 'a robots.txt file, - for standard input, a site or an archive')
    .option('--out <file>', 'write to this file, instead of standard output')
    .option('--force', 'replace that file, if it exists')
    .formats('text', 'json')
    .examples('robotwise import public/robots.txt --out robotwise.yaml')
    .takesSource()
    .action(run);
}
