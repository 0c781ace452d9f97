import { originOf } from '../../core/engine/index.ts';
import { count, formatNumber, list, shorten, weightText } from '../../core/phrases/index.ts';
import type { SitemapReport } from '../../io/sitemap/index.ts';
import type { CheckAnswer } from '../../jobs/check/index.ts';
import { spellingNote } from '../../wording/check/index.ts';
import { ANSWER_IS_NO, exitWith, NO_ANSWER, reportFailure } from '../exit.ts';
import { notice } from '../output.ts';

export const LONGEST_ADDRESS_SHOWN = 200;
const MOST_HOSTS_SHOWN = 3;

/** Counts the answers, and keeps the exit status up with them. */
export class AnswerTally {
  readonly #crawlers: number;
  readonly #unit: string | undefined;
  /** The weight that is blocked, by crawler. */
  readonly #costs = new Map<string, number>();
  #weight = 0;
  #checked = 0;
  #blocked = 0;
  #refused = 0;
  #unknown = 0;
  #respelt = 0;
  #firstRespelt: CheckAnswer | undefined;

  constructor(crawlers: number, unit?: string) {
    this.#unit = unit;
    this.#crawlers = crawlers;
  }

  add(answers: readonly CheckAnswer[]): void {
    this.#checked += answers.length;
    for (const answer of answers) {
      const { agent, allowed, usage, otherSpelling, weight = 0 } = answer;
      this.#weight += weight;
      if (weight && allowed === false)
        this.#costs.set(agent, (this.#costs.get(agent) ?? 0) + weight);
      if (otherSpelling && this.#respelt++ === 0) this.#firstRespelt = answer;
      if (allowed === false) this.#blocked++;
      else if (allowed === null || usage?.verdict === 'unknown') this.#unknown++;
      if (usage?.verdict === 'no') this.#refused++;
    }
    if (this.#unknown > 0) exitWith(NO_ANSWER);
    if (this.#blocked + this.#refused > 0) exitWith(ANSWER_IS_NO);
  }

  /** For output that has no room for a note beside each answer. */
  noticeSpelling(): void {
    const first = this.#firstRespelt;
    if (!first) return;
    const others =
      this.#respelt > 1 ? ` The spelling decides ${count(this.#respelt - 1, 'more verdict')}.` : '';
    notice(`${shorten(first.url, LONGEST_ADDRESS_SHOWN)}: ${spellingNote(first)}${others}`);
  }

  #costSentence(): string {
    const [worst] = [...this.#costs].sort((a, b) => b[1] - a[1]);
    if (!worst || !this.#unit) return '';
    const alike = [...this.#costs].flatMap(([agent, cost]) => (cost === worst[1] ? [agent] : []));
    const total = weightText(this.#weight / this.#crawlers, this.#unit);
    return ` That blocks ${weightText(worst[1], '')} of ${total} for ${list(alike, 3)}.`;
  }

  readonly sentence = (): string => {
    const more = (amount: number, what: string): string =>
      amount > 0 ? `, ${formatNumber(amount)} ${what}` : '';
    const asked =
      this.#crawlers === 1
        ? ''
        : `${count(this.#checked / this.#crawlers, 'URL')} for ${this.#crawlers} crawlers: `;
    const blocked = `${formatNumber(this.#blocked)} of ${count(this.#checked, asked ? 'verdict' : 'URL')} blocked`;
    return `${asked}${blocked}${more(this.#refused, 'refused for that use')}${more(this.#unknown, 'unknown')}.${this.#costSentence()}`;
  };
}

/** Notices when one file judges the URLs of several hosts, each of which has a file of its own. */
export class HostTally {
  readonly #hosts = new Set<string>();
  /** How the last URL started. Most URLs of a list are on the same host as the one before. */
  #start = '/';

  add(answers: readonly CheckAnswer[]): void {
    for (const { url } of answers) {
      if (this.#hosts.size > MOST_HOSTS_SHOWN) return;
      if (url.startsWith(this.#start) || url.startsWith('/')) continue;
      const origin = originOf(url);
      this.#start = `${origin}/`;
      this.#hosts.add(new URL(origin).host);
    }
  }

  end(file: string): void {
    const hosts = [...this.#hosts];
    if (hosts.length < 2) return;
    const shown = hosts.length > MOST_HOSTS_SHOWN ? [...hosts.slice(0, -1), 'others'] : hosts;
    notice(
      `${file} was used for URLs of several hosts: ${list(shown)}. Each host has its own robots.txt. Leave out --robots to use each host's live file.`,
    );
  }
}

/** Counts the sitemaps, and reports each that fails. */
export class SitemapTally {
  #files = 0;
  #pages = 0;

  readonly add = ({ url, failure, format, entries, notes }: SitemapReport): void => {
    for (const { message } of notes) notice(`${shorten(url, LONGEST_ADDRESS_SHOWN)}: ${message}`);
    if (failure)
      reportFailure(
        `Cannot read the sitemap ${shorten(url, LONGEST_ADDRESS_SHOWN)}: ${failure.message}.`,
      );
    const pages = format === 'index' ? 0 : entries;
    if (!failure || pages > 0) this.#files++;
    this.#pages += pages;
  };

  end(): void {
    if (this.#pages > 0)
      notice(`Read ${count(this.#pages, 'URL')} from ${count(this.#files, 'sitemap')}.`);
    else reportFailure('No sitemap gave a URL.');
  }
}
