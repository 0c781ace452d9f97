import { partition } from '../../core/collections/index.ts';
import { PRODUCT_ROLES, type ProductRole } from '../../core/crawlers/index.ts';
import { LONGEST_PATTERN_SHOWN, list, shorten } from '../../core/phrases/index.ts';
import type { ProductAccess, RoleAccess } from '../../core/products/index.ts';
import {
  type Block,
  paragraph,
  present,
  type Span,
  type Tone,
  table,
  toned,
} from '../report/index.ts';

export const ROLE_NAMES: Record<ProductRole, string> = {
  search: 'Search and answers',
  user: 'User fetches',
  training: 'Training',
};

const STATUS_WORDS: Record<RoleAccess['status'], [Tone | undefined, string]> = {
  allowed: ['good', 'allowed'],
  partial: [undefined, 'partly allowed'],
  limited: ['warning', 'limited'],
  blocked: ['bad', 'blocked'],
  unknown: ['warning', 'unknown'],
  undecided: ['warning', 'undecided'],
};

const VERSUS_WORDS: Record<NonNullable<RoleAccess['versusOthers']>, [Tone, string]> = {
  same: ['quiet', 'like *'],
  less: ['warning', 'less than *'],
  more: ['quiet', 'more than *'],
  different: ['warning', 'own rules'],
};

function rolesOf(products: readonly ProductAccess[]): RoleAccess[] {
  return products.flatMap((each) => PRODUCT_ROLES.flatMap((role) => each[role] ?? []));
}

function mayBeIgnored({ status, obeysRobots }: RoleAccess): boolean {
  return status === 'blocked' && obeysRobots !== 'yes';
}

/** One cell of the table: the status, and what decided it. */
export function roleSpans(role: RoleAccess | null): Span[] {
  if (!role) return [toned('quiet', '-')];
  if (mayBeIgnored(role)) return [toned('warning', 'asked to stay out')];
  const [tone, word] = STATUS_WORDS[role.status];
  if (role.preference) return [toned('warning', `${word}, asked not to`)];
  const versus = role.versusOthers && VERSUS_WORDS[role.versusOthers];
  if (versus) return [toned(tone, word), toned(versus[0], ` (${versus[1]})`)];
  const { cause } = role;
  const detail = cause ? ` (${cause.line === null ? cause.text : `line ${cause.line}`})` : '';
  return [toned(tone, word), toned('quiet', detail)];
}

function costNote({ product, search, training }: ProductAccess, isWanted: boolean): string[] {
  if (!training) return [];
  const { crawler, cause, status } = training;
  if (status === 'blocked' && search.status === 'blocked' && search.crawler === crawler)
    return [
      `Blocking ${cause?.line === null ? `by ${cause.text}` : crawler} refuses training, and also keeps pages out of ${product}'s answers.`,
    ];
  const isOpen = ({ status }: RoleAccess): boolean => status === 'allowed' || status === 'partial';
  return isWanted && isOpen(training) && isOpen(search)
    ? [
        `In robots.txt, only blocking ${crawler} refuses ${product}'s training, and that also costs ${crawler === 'bingbot' ? "Bing's results and " : ''}${product}'s answers.`,
      ]
    : [];
}

/** What the table cannot say, each only where it applies. */
export function productNotes(products: readonly ProductAccess[]): string[] {
  const roles = rolesOf(products);
  const isClosed = products.length > 1 && roles.every(({ status }) => status === 'blocked');
  const refusesTraining =
    products.length === 1 ||
    products.some(({ training }) => training?.status === 'blocked' || training?.preference);
  const ignoring = roles.filter(mayBeIgnored).map(({ crawler }) => crawler);
  const preferences = new Set(roles.flatMap(({ preference }) => preference?.text ?? []));
  const asked = [...preferences].map((text) => `"${shorten(text, LONGEST_PATTERN_SHOWN)}"`);
  return present([
    roles.some(({ versusOthers }) => versusOthers) &&
      'Partly allowed: some URLs are blocked. * means the crawlers that robots.txt does not name.',
    ...products.flatMap((each) =>
      each.trainingCostsAnswers && !isClosed ? costNote(each, refusesTraining) : [],
    ),
    ignoring.length > 0 &&
      `Asked to stay out: ${list(ignoring, 9)} may ignore robots.txt. Only the server can stop that.`,
    asked.length > 0 && `Asked not to: these products are not known to obey ${list(asked, 3)}.`,
    roles.some(({ status }) => status === 'limited') &&
      'Limited: the page can be listed or linked, but AI answers do not use its full text.',
  ]);
}

function blockedText(products: readonly ProductAccess[], role: ProductRole): string {
  const having = products.filter((each) => each[role]);
  const blocked = having.flatMap((each) => (each[role]?.status === 'blocked' ? each.product : []));
  const rest = having.flatMap((each) => (each[role]?.status === 'blocked' ? [] : each.product));
  if (blocked.length === 0) return 'no product is blocked';
  if (rest.length === 0) return 'blocked for all';
  return `blocked for ${rest.length < blocked.length ? `all but ${list(rest, 10)}` : list(blocked, 10)}`;
}

/** The answer in one sentence or two: who cannot show the pages, and who may train on them. */
export function productSentence(products: readonly ProductAccess[]): string {
  if (rolesOf(products).some(({ status }) => status === 'unknown' || status === 'undecided'))
    return 'It is not known what every product may do.';
  return (['search', 'training'] as const)
    .filter((role) => products.some((each) => each[role]))
    .map((role) => `${ROLE_NAMES[role]}: ${blockedText(products, role)}.`)
    .join(' ');
}

/** What one page's own tags take away, for a table that is about the whole site. */
export function tagSentences(products: readonly ProductAccess[], page: string): string[] {
  const stopped = products.flatMap((each) =>
    PRODUCT_ROLES.flatMap((role) => {
      const { status, cause } = each[role] ?? {};
      const name = role === 'training' ? `${each.product}'s training` : each.product;
      return cause?.line === null ? { name, says: `${cause.text}, so it is ${status}` } : [];
    }),
  );
  return partition(stopped, ({ says }) => says).map(
    (alike) =>
      `The page ${page} says ${alike[0]?.says} for ${list(alike.map(({ name }) => name))}.`,
  );
}

/** Whether the table says more than one sentence about all crawlers would. */
export function productsDiffer(products: readonly ProductAccess[]): boolean {
  const roles = rolesOf(products);
  return roles.some(
    ({ status, versusOthers, preference }) =>
      preference || status !== roles[0]?.status || versusOthers !== roles[0]?.versusOthers,
  );
}

/** The table of products, and its notes. */
export function productBlocks(products: readonly ProductAccess[]): Block[] {
  return [
    table(
      ['Product', ...PRODUCT_ROLES.map((role) => ROLE_NAMES[role])],
      products.map((each) => [each.product, ...PRODUCT_ROLES.map((role) => roleSpans(each[role]))]),
    ),
    paragraph(...productNotes(products)),
  ];
}
