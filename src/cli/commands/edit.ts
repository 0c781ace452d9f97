import { type EditRequest, edit } from '../../core/edit/index.ts';
import { encodeText } from '../../core/engine/index.ts';
import { printable } from '../../core/phrases/index.ts';
import { rewriteFile, siteAddress } from '../../io/source/index.ts';
import { editReport } from '../../wording/authoring/index.ts';
import { reportAsText } from '../../wording/report/index.ts';
import { ANSWER_IS_NO, exitWith, NO_ANSWER } from '../exit.ts';
import {
  addChoiceFlags,
  type ChoiceFlags,
  choicesFromFlags,
  collectNames,
} from '../generate/flags.ts';
import { remedyLine } from '../generate/remedy-flags.ts';
import { inputName, STDIN } from '../input.ts';
import { collect } from '../options.ts';
import { notice, write, writeLines } from '../output.ts';
import { printJson } from '../report.ts';
import type { SharedFlags } from '../shared-options.ts';
import { readSource } from '../source.ts';
import type { Subcommand } from '../subcommand.ts';

interface EditOptions extends SharedFlags<'text' | 'json'>, ChoiceFlags {
  allow?: string[];
  block?: string[];
  exact?: boolean;
  wholeGroup?: boolean;
  all?: boolean;
  write?: boolean;
}

/** A file's own bytes go to a pipe, but must not drive a terminal. */
function printFile(text: string): Promise<void> {
  if (!process.stdout.isTTY) return write(encodeText(text));
  return writeLines(
    text
      .trimEnd()
      .split(/\r\n?|\n/)
      .map((line) => line.split('\t').map(printable).join('\t')),
  );
}

function requestFrom(options: EditOptions): EditRequest {
  const { allow, block, exact, agent, purpose, wholeGroup, preset } = options;
  const chosen = choicesFromFlags(options);
  const choices = (chosen.agents ?? chosen.purposes) && chosen;
  if (!(allow ?? block ?? preset ?? choices))
    throw new Error('Say what to change, with --allow, --block or --preset.');
  return { allow, block, exact, agents: agent, purposes: purpose, wholeGroup, preset, choices };
}

async function run(source: string, options: EditOptions): Promise<void> {
  const request = requestFrom(options);
  if (options.write && (source === STDIN || siteAddress(source)))
    throw new Error(`--write changes a file, and ${inputName(source)} is not a file.`);
  const { robots } = await readSource(source, { ...options, reportsProblems: true });
  const result = edit(robots, request);
  const isSaved = options.write && result.status === 'edited';
  if (isSaved) await rewriteFile(source, robots.text, result.text);
  if (result.status === 'refused')
    exitWith(result.refusal.code === 'undecided' ? NO_ANSWER : ANSWER_IS_NO);
  if (options.format === 'json') return printJson(result);
  if (result.status === 'refused')
    return notice([`Refused: ${result.reason}`, ...result.remedies.map(remedyLine)].join('\n'));
  if (!options.write) await printFile(result.text);
  // The notes on how a path was read already say what else to give.
  const others = result.notes
    .flatMap(({ remedies }) => remedies)
    .filter(({ code }) => code !== 'widen' && code !== 'narrow');
  const lines = [
    reportAsText(editReport(result, robots, { all: options.all })).trimEnd(),
    ...(others.length > 0
      ? [
          'For another edit, give these options in place of yours:',
          ...new Set(others.map(remedyLine)),
        ]
      : []),
    ...(isSaved ? [`Wrote ${source}.`] : []),
  ];
  notice([...(options.write ? [] : ['']), ...lines].join('\n'));
}

export function define(command: Subcommand): void {
  command
    .argument('<file>', 'a robots.txt file, - for standard input, or a site')
    .option('--allow <path>', 'allow a URL, a folder/ or a pattern (repeatable)', collect)
    .option('--block <path>', 'block a URL, a folder/ or a pattern (repeatable)', collect)
    .option('--exact', 'take each path as one URL, even one that ends in /')
    .option('--agent <token>', 'change the paths only for this crawler (repeatable)', collectNames)
    .shared('purpose')
    .option('--whole-group', 'change them also for the others in its group, so one line is enough');
  addChoiceFlags(command)
    .option('--write', 'replace the file, instead of printing the new one')
    .option('--all', 'show every changed line and every note')
    .formats('text', 'json')
    .examples(
      'robotwise edit robots.txt --allow /includes/app.js --write',
      'robotwise edit robots.txt --preset block-ai --allow-purpose ai-search --write',
    )
    .takesSource()
    .action(run);
}
