import type { FilterSettings } from './options.ts';
import type { SchemaChange } from './parquet-output.ts';

/** Why nothing is known about a row: the archive lacks its site, the site gave no answer, or it has no usable URL. */
export const UNKNOWN_REASONS = ['absent', 'unreachable', 'bad-url'] as const;
export type UnknownReason = (typeof UNKNOWN_REASONS)[number];

/** `blocked` is by a Disallow rule, and `refused` is by a preference. */
export type DropReason = 'blocked' | 'refused' | UnknownReason;

export interface FilterSummary {
  /** Always `kept + dropped`. */
  read: number;
  kept: number;
  dropped: number;
  /** The dropped rows. */
  reasons: Record<DropReason, number>;
  /** The rows among `kept` of which nothing is known. */
  keptUnknown: Record<UnknownReason, number>;
  /** With `atColumn`: the rows with no date that can be read, which were judged by every file of their site. */
  undated: number;
  /** A dropped row counts once, under the first crawler that it is closed to. */
  crawlers: { agent: string; blocked: number; refused: number }[];
  /** The hosts that lost the most rows. */
  hosts: { host: string; dropped: number }[];
  /** False where too many hosts lost rows to count them all, so that `hosts` gives lower bounds. */
  hostsAreExact: boolean;
  /** The inputs, and how many of them an earlier run had done. */
  files: { total: number; resumed: number };
  /** What was not read in the folders of the inputs and the archive. */
  skipped: string[];
  /** With `out`: where outputs that were made again now are, and the outputs of inputs that were not given. */
  outputs: { setAside: string[]; others: string[] };
  /** With `out`: how Parquet outputs differ from their inputs. `missing` is the package for lack of which they are JSON Lines. */
  parquet: { changes: SchemaChange[]; missing: string | null };
  /** In a summary that shards share: how many of them it covers. */
  shards?: { done: number; count: number };
  settings: Pick<FilterSettings, 'uses' | 'unknown' | 'at' | 'atColumn' | 'ever'>;
  /** `undated` answers count at every time. `skipped` counts its files in which no answer was found. */
  archive: { paths: string[]; records: number; undated: number; damaged: number; skipped: number };
}

/** The counts for some rows, as plain JSON. */
export interface RowCounts {
  read: number;
  /** By crawler. */
  blocked: number[];
  refused: number[];
  unknown: Record<UnknownReason, number>;
  undated: number;
  /** The origins that lost rows, and how many each. */
  origins: string[];
  losses: number[];
  isExact: boolean;
  changes?: SchemaChange[];
}

const TOP_HOSTS = 20;
/** Past this many origins, the half that lost the fewest rows is forgotten. */
const MOST_ORIGINS = 400_000;

export function noCounts(crawlers: number): RowCounts {
  const zeros = (): number[] => new Array(crawlers).fill(0);
  const unknown = { absent: 0, unreachable: 0, 'bad-url': 0 };
  return {
    read: 0,
    blocked: zeros(),
    refused: zeros(),
    unknown,
    undated: 0,
    origins: [],
    losses: [],
    isExact: true,
  };
}

const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);

function largest(counts: Map<string, number>, most: number): [string, number][] {
  const least = Float64Array.from(counts.values()).sort().at(-most) ?? 0;
  const entries: [string, number][] = [];
  for (const entry of counts) if (entry[1] >= least) entries.push(entry);
  return entries.sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1)).slice(0, most);
}

/** Adds counts up. */
export class RowTally {
  readonly #settings: FilterSettings;
  readonly #total: RowCounts;
  #losses = new Map<string, number>();
  readonly #changes = new Map<string, SchemaChange>();

  constructor(settings: FilterSettings) {
    this.#settings = settings;
    this.#total = noCounts(settings.agents.length);
  }

  add({
    read,
    blocked,
    refused,
    unknown,
    undated,
    origins,
    losses,
    isExact,
    changes = [],
  }: RowCounts): void {
    for (const change of changes) this.#changes.set(JSON.stringify(change), change);
    const total = this.#total;
    total.read += read;
    total.undated += undated;
    total.blocked = total.blocked.map((rows, at) => rows + (blocked[at] as number));
    total.refused = total.refused.map((rows, at) => rows + (refused[at] as number));
    for (const reason of UNKNOWN_REASONS) total.unknown[reason] += unknown[reason];
    total.isExact &&= isExact;
    origins.forEach((origin, at) => {
      this.#losses.set(origin, (this.#losses.get(origin) ?? 0) + (losses[at] as number));
    });
    if (this.#losses.size <= MOST_ORIGINS) return;
    this.#losses = new Map(largest(this.#losses, MOST_ORIGINS / 2));
    total.isExact = false;
  }

  get counts(): RowCounts {
    return {
      ...this.#total,
      origins: [...this.#losses.keys()],
      losses: [...this.#losses.values()],
      changes: [...this.#changes.values()],
    };
  }

  get rows(): Pick<FilterSummary, 'read' | 'kept' | 'dropped'> {
    const { read, blocked, refused, unknown } = this.#total;
    const lost = this.#settings.unknown === 'drop' ? Object.values(unknown) : [];
    const dropped = sum([...blocked, ...refused, ...lost]);
    return { read, kept: read - dropped, dropped };
  }

  summary(
    about: Pick<FilterSummary, 'files' | 'skipped' | 'outputs' | 'archive'>,
    missing: string | null,
  ): FilterSummary {
    const { blocked, refused, unknown, isExact } = this.#total;
    const { agents, uses, unknown: choice, at, atColumn, ever } = this.#settings;
    const none = noCounts(0).unknown;
    const hosts = new Map<string, number>();
    for (const [origin, rows] of this.#losses) {
      const host = origin.slice(origin.indexOf('//') + 2);
      hosts.set(host, (hosts.get(host) ?? 0) + rows);
    }
    return {
      ...this.rows,
      reasons: {
        blocked: sum(blocked),
        refused: sum(refused),
        ...(choice === 'drop' ? unknown : none),
      },
      keptUnknown: choice === 'keep' ? unknown : none,
      undated: this.#total.undated,
      crawlers: agents.map(({ name }, index) => ({
        agent: name,
        blocked: blocked[index] as number,
        refused: refused[index] as number,
      })),
      hosts: largest(hosts, TOP_HOSTS).map(([host, dropped]) => ({ host, dropped })),
      hostsAreExact: isExact,
      settings: { uses, unknown: choice, at, atColumn, ever },
      parquet: { changes: [...this.#changes.values()], missing },
      ...about,
    };
  }
}
