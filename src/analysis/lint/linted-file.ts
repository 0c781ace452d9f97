import { namesOnLine } from '../../engine/agent-names.ts';
import type { Line, Robots, RuleLine } from '../../engine/index.ts';

/** A file, with the views of it that several rules share. */
export class LintedFile {
  readonly robots: Robots;
  readonly text: string;
  /** The site is meant to be closed to crawlers. */
  readonly closed: boolean;
  readonly agentLines: Line[];
  /** The rules that stand in a group. */
  readonly rules: RuleLine[];
  /** The lower-case tokens that the file names. */
  readonly tokens: Set<string>;

  constructor(robots: Robots, closed: boolean) {
    this.robots = robots;
    this.text = robots.text;
    this.closed = closed;
    this.agentLines = robots.lines.filter(({ kind }) => kind === 'user-agent');
    this.rules = robots.groups.flatMap(({ rules }) => rules);
    this.tokens = new Set(this.agentLines.flatMap(({ value }) => namesOnLine(value, 'rfc9309')));
  }

  /** The line that a rule, a record or a name stands on. */
  lineOf({ line }: { line: number }): Line {
    return this.robots.lines[line - 1] as Line;
  }

  /** A line as written, comment and all. */
  textOf({ start, end }: Line): string {
    return this.text.slice(start, end);
  }
}
