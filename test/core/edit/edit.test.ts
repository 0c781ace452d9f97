import { describe, expect, it } from 'vitest';
import { crawlersFor, PURPOSE_SETS } from '../../../src/entries/crawlers.ts';
import {
  choiceForPurpose,
  type Edited,
  type EditRefused,
  type EditRequest,
  edit,
  generate,
  PolicyError,
  PRESET_NAMES,
} from '../../../src/entries/generate.ts';
import { encodeText, parse } from '../../../src/entries/robotwise.ts';
import { allowed, bytesOf, forAll } from '../../support/files.ts';

function edited(file: string | Uint8Array, request: EditRequest): Edited {
  const result = edit(parse(file), request);
  if (result.status === 'refused') throw new Error(result.reason);
  return result;
}

const changes = (file: string, request: EditRequest) =>
  edited(file, request).lines.map(
    ({ change, text }) => `${change === 'added' ? '+' : '-'}${text.replace(/ #.*/, '')}`,
  );

const affected = (file: string, request: EditRequest) =>
  [...new Set(edited(file, request).diff.changes.flatMap(({ agents }) => agents))].sort();

describe('the rule', () => {
  it.each<[string[], EditRequest, string[]]>([
    [['Disallow: /a/'], { allow: ['/a/b.pdf'] }, ['+Allow: /a/b.pdf$']],
    [['Disallow: /a/'], { allow: ['https://a.example/a/b c'] }, ['+Allow: /a/b%20c$']],
    [['Disallow: /a/'], { allow: ['HTTPS://a.example/a/b#top*'] }, ['+Allow: /a/b$']],
    [['Disallow: /a/'], { allow: ['/a/b/'] }, ['+Allow: /a/b/']],
    [['Disallow: /a/'], { allow: ['/a/b/'], exact: true }, ['+Allow: /a/b/$']],
    [['Disallow: /a/'], { allow: ['/a/b*'] }, ['+Allow: /a/b']],
    [['Disallow: /a/'], { allow: ['/a/$**'] }, ['+Allow: /a/$*']],
    [['Disallow: /a/'], { block: ['/s?q='] }, ['+Disallow: /s?q=']],
    [['Disallow: /*.pdf$'], { allow: ['/doc/'] }, ['+Allow: /doc/**']],
    [['Allow: /*.css$', 'Disallow: /x'], { block: ['/a/'] }, ['+Disallow: /a/*****']],
    [['Disallow: /a/', 'Disallow: /x'], { allow: ['/a/'] }, ['-Disallow: /a/']],
    [['Disallow: /a/'], { allow: ['/a/'] }, ['-Disallow: /a/', '+Disallow:']],
    [['Disallow: /a/', 'Allow: /a/b$'], { block: ['/a/b'] }, ['-Allow: /a/b$']],
    [['Disallow: /x'], { allow: ['/a/b/'], block: ['/a/'] }, ['+Disallow: /a/', '+Allow: /a/b/']],
    [['Disallow: /a/'], { block: ['/a/b'] }, []],
  ])('%j with %j', (rules, request, expected) => {
    expect(changes(forAll(...rules), { ...request, agents: ['*'] })).toEqual(expected);
  });

  it('opens a folder, but not the closed paths inside it unless told to', () => {
    const file = forAll('Disallow: /', 'Disallow: /d/s/', 'Disallow: /*?session=');
    const { text, notes } = edited(file, { allow: ['/d/'] });
    expect(['/d/a', '/d/a?session=1', '/d/s/a', '/e'].map((path) => allowed(text, path))).toEqual([
      true,
      true,
      false,
      false,
    ]);
    expect(notes[0]).toMatchObject({
      code: 'left-closed',
      data: { area: '/d/', paths: ['/d/s/'] },
    });
    expect(allowed(edited(file, { allow: ['/d/*'] }).text, '/d/s/a')).toBe(true);
  });

  it('comes with a neighbour that keeps its verdict', () => {
    expect(edited(forAll('Disallow: /a/'), { allow: ['/a/b.js'] }).neighbours).toEqual([
      { path: '/a/example.js', agent: 'Googlebot', allowed: false },
    ]);
  });
});

describe('groups', () => {
  const SHOP = forAll('Disallow: /cart', 'Crawl-delay: 3', 'Content-Signal: ai-train=no');

  it('a new one carries over the rules, the delay and the preferences', () => {
    expect(edited(SHOP, { block: ['/j/'], agents: ['GPTBot'] }).text).toMatch(
      /\n\n#.*\nUser-agent: GPTBot\nDisallow: \/cart\nDisallow: \/j\/\nContent-Signal: ai-train=no\nCrawl-delay: 3\n$/,
    );
  });

  it('those that fall back on a chosen crawler stay as they were', () => {
    expect(affected(SHOP, { block: ['/j/'], agents: ['Googlebot'] })).toEqual(['Googlebot']);
    expect(
      affected('User-agent: Googlebot\nDisallow: /a/', { allow: ['/a/b'], agents: ['Googlebot'] }),
    ).toEqual(['Googlebot']);
  });

  it('all crawlers means named ones too, and those that ignore * only on request', () => {
    const file = `${SHOP}User-agent: MothBot\nDisallow:`;
    const byDefault = affected(file, { block: ['/*?'] });
    expect(byDefault).toEqual(expect.arrayContaining(['*', 'MothBot', 'Googlebot']));
    expect(edited(file, { block: ['/*?'] }).text).not.toMatch(/AdsBot|Mediapartners|__usage/);
    const requests: EditRequest[] = [
      { block: ['/*?'], agents: ['AdsBot-Google'] },
      { block: ['/*?'], purposes: ['ads'] },
      { block: ['/*?'], purposes: ['all'] },
      { preset: 'closed' },
    ];
    for (const request of requests) expect(affected(file, request)).toContain('AdsBot-Google');
    expect(affected(file, { choices: { agents: { '*': 'block' } } })).not.toContain(
      'AdsBot-Google',
    );
  });

  it('AdsBot stays as it is even where it shares the group of *', () => {
    const file = 'User-agent: *\nUser-agent: AdsBot-Google\nDisallow: /a/\n';
    const { text } = edited(file, { block: ['/*?'] });
    expect(['Googlebot', 'AdsBot-Google'].map((name) => allowed(text, '/p?id=1', name))).toEqual([
      false,
      true,
    ]);
    expect(allowed(text, '/a/', 'AdsBot-Google')).toBe(false);
  });

  it('a new one keeps a no-break space that ends a rule', () => {
    const { text } = edited(forAll('Disallow: /\u00a0'), { block: ['/j/'], agents: ['GPTBot'] });
    expect(['/', '/%C2%A0'].map((path) => allowed(text, path, 'GPTBot'))).toEqual([true, false]);
  });

  it('a crawler may be called constructor', () => {
    const { text } = edited(SHOP, { choices: { agents: { constructor: 'block' as const } } });
    expect([allowed(text, '/', 'constructor'), allowed(text, '/', 'bingbot')]).toEqual([
      false,
      true,
    ]);
  });

  describe('for a crawler in two groups', () => {
    const FILE =
      'User-agent: Kestrel\nUser-agent: MothBot\nDisallow: /a/\nDisallow: /b/\n\nUser-agent: Kestrel\nUser-agent: WrenBot\nUser-agent: LarkBot\nDisallow: /c/\n';

    it.each<[EditRequest, string, string[]]>([
      [{ allow: ['/c/x.js'] }, '+Allow: /c/x.js$', ['Kestrel', 'LarkBot', 'WrenBot']],
      [{ allow: ['/a/x.js'] }, '+Allow: /a/x.js$', ['Kestrel', 'MothBot']],
      [{ block: ['/d.js'] }, '+Disallow: /d.js$', ['Kestrel', 'MothBot']],
    ])('%j in its group is one line', (paths, line, crawlers) => {
      const request = { ...paths, agents: ['Kestrel'], wholeGroup: true };
      expect([changes(FILE, request), affected(FILE, request)]).toEqual([[line], crawlers]);
    });

    it('a group that it has to itself takes the line', () => {
      const file = `${FILE}\nUser-agent: Kestrel\nDisallow: /e/\n`;
      expect(changes(file, { allow: ['/a/x.js'], agents: ['Kestrel'] })).toEqual([
        '+Allow: /a/x.js$',
      ]);
    });
  });

  it('a crawler leaves a group that it shares', () => {
    const file = 'User-agent: GPTBot\nUser-agent: bingbot\nDisallow: /a/\nAllow: /a/b\n';
    const { text } = edited(file, { block: ['/'], agents: ['GPTBot'] });
    expect(text).toBe(
      'User-agent: bingbot\nDisallow: /a/\nAllow: /a/b\n\nUser-agent: GPTBot\nDisallow: /\n',
    );
  });

  it('and takes its delay along, which would otherwise pass to another', () => {
    const file = `${forAll('Disallow: /x')}User-agent: ClaudeBot\nCrawl-delay: 9\nUser-agent: MothBot\nDisallow: /a/\n`;
    expect(edited(file, { block: ['/'], agents: ['ClaudeBot'] }).text).toBe(
      `${forAll('Disallow: /x')}User-agent: MothBot\nDisallow: /a/\n\nUser-agent: ClaudeBot\nDisallow: /\nCrawl-delay: 9\n`,
    );
  });

  it('a last group without rules is ended, so that it does not join the new one', () => {
    const { text } = edited('User-agent: *\nCrawl-delay: 5', { preset: 'block-ai-training' });
    expect([allowed(text, '/', 'Googlebot'), allowed(text, '/', 'GPTBot')]).toEqual([true, false]);
  });
});

describe('presets', () => {
  const FILE = `${forAll('Disallow: /account/')}\nUser-agent: GPTBot\nDisallow: /\n\nUser-agent: OAI-SearchBot\nDisallow: /\n`;

  it('open nothing that the file blocks', () => {
    expect(
      edited(FILE, { preset: 'block-ai-training' }).diff.changes.map(({ change }) => change),
    ).toEqual(['blocked']);
  });

  it('say whether the file then does all that the preset describes', () => {
    const allAi = edited(forAll('Disallow: /a/'), { preset: 'block-ai' }).text;
    expect(edited(allAi, { preset: 'block-ai' })).toMatchObject({
      status: 'unchanged',
      fulfilled: true,
    });
    const { status, fulfilled, notes } = edited(allAi, { preset: 'block-ai-training' });
    expect([status, fulfilled]).toEqual(['unchanged', false]);
    const [remedy] = notes.flatMap(({ remedies }) => remedies);
    const mended = edited(allAi, remedy.request);
    expect(mended.fulfilled).toBe(true);
    expect(['OAI-SearchBot', 'GPTBot'].map((name) => allowed(mended.text, '/', name))).toEqual([
      true,
      false,
    ]);
  });

  it('give no consent to the crawlers that they shut out', () => {
    const file = forAll(
      'Content-Signal: search=yes, ai-train=yes, ai-input=no',
      'Content-Usage: train-ai=y',
      'Disallow: /a/',
    );
    const { text, notes } = edited(file, { preset: 'block-ai-training' });
    expect(text.startsWith(file)).toBe(true);
    expect(text.slice(file.length)).not.toMatch(/=y/);
    expect(text.slice(file.length)).toContain('Content-Signal: ai-input=no');
    expect(notes).toContainEqual(
      expect.objectContaining({ code: 'consents-to-training', data: { lines: [2, 3] } }),
    );
  });

  const AWKWARD = [
    `User-agent: ClaudeBot\nCrawl-delay: 1\n\n${forAll('Disallow: /admin/')}`,
    `User-agent: bingbot\nDisallow: /b\n\nUser-agent: ClaudeBot\nCrawl-delay: 1\n\n${forAll('Disallow: /admin/', 'Allow: /admin/a.js$')}`,
    `${forAll('Disallow: /')}User-agent: Googlebot\nUser-agent: Googlebot Foo\nAllow: /\nUser-agent: ChatGPT\nDisallow: /c`,
    `${forAll('Disallow: /*?page=')}User-agent: GPTBot\nUser-agent: Yandex\nRequest-rate: 1/5\nDisallow: /\nAllow: /blog/`,
  ];
  it.each(PRESET_NAMES)('%s works with every purpose switch', (preset) => {
    for (const [turn, purpose] of PURPOSE_SETS.entries()) {
      for (const choice of ['allow', 'block'] as const) {
        const choices = { purposes: { [purpose]: choice } };
        const file = AWKWARD[(turn + (choice === 'allow' ? 0 : 1)) % AWKWARD.length];
        const after = parse(edited(file, { preset, choices }).text);
        const [{ token, purposes }] = crawlersFor(purpose).filter(
          (each) => each.purposes.length === 1 && !each.controlOnly,
        );
        if (choiceForPurpose({ preset, ...choices }, purposes[0]) !== choice) continue;
        expect(after.isAllowed('/page', token), `${purpose} ${choice}`).toBe(choice === 'allow');
      }
    }
  });

  it('closed with search allowed leaves search as it was', () => {
    const request: EditRequest = { preset: 'closed', choices: { purposes: { search: 'allow' } } };
    const { text } = edited(forAll('Disallow: /admin/'), request);
    const verdicts = (name: string) => ['/', '/admin/'].map((path) => allowed(text, path, name));
    expect(['Googlebot', 'GoogleOther', 'MothBot'].map(verdicts)).toEqual([
      [true, false],
      [false, false],
      [false, false],
    ]);
  });

  it('open gives many crawlers one copy of the rules of * between them', () => {
    const rules = Array.from({ length: 150 }, (_, id) => `Disallow: /p${id}/`);
    const shutOut = ['MothBot', 'WrenBot', 'LarkBot'].map(
      (name) => `User-agent: ${name}\nDisallow: /\n`,
    );
    const { text } = edited(forAll(...rules) + shutOut.join(''), { preset: 'open' });
    expect(parse(text).groups.map(({ agents }) => agents.length)).toEqual([1, 3]);
    expect([allowed(text, '/', 'WrenBot'), allowed(text, '/p7/', 'WrenBot')]).toEqual([
      true,
      false,
    ]);
  });

  it('open lets crawlers back in, but not into what is closed to everyone', () => {
    const { text } = edited(FILE, { preset: 'open' });
    expect([allowed(text, '/', 'GPTBot'), allowed(text, '/account/1', 'GPTBot')]).toEqual([
      true,
      false,
    ]);
  });

  it('take choices on top, and are not undone by a path for everyone', () => {
    const request: EditRequest = {
      preset: 'block-ai',
      choices: { agents: { 'OAI-SearchBot': 'allow' } },
      allow: ['/account/help'],
    };
    const { text } = edited(FILE, request);
    expect(
      ['OAI-SearchBot', 'Googlebot', 'ClaudeBot'].map((name) =>
        allowed(text, '/account/help', name),
      ),
    ).toEqual([true, true, false]);
  });

  it('with an exception for their own crawlers change nothing the second time', () => {
    const request: EditRequest = {
      preset: 'block-ai-training',
      allow: ['/blog/'],
      purposes: ['ai-training'],
    };
    const { text } = edited(FILE, request);
    expect([allowed(text, '/blog/1', 'CCBot'), allowed(text, '/', 'CCBot')]).toEqual([true, false]);
    expect(edited(text, request)).toMatchObject({ status: 'unchanged', text });
  });
});

it('keeps a BOM, line endings, comments and bytes that are not UTF-8', () => {
  const [head, tail] = [
    '\xEF\xBB\xBFUser-agent: *\r\n# caf\xE9\r\nDisallow: /a/ # why',
    '\r\nDisallow:/\xE9\n\tDisallow: /z',
  ];
  const { text } = edited(bytesOf(head + tail), { allow: ['/a/b'] });
  expect(encodeText(text)).toEqual(bytesOf(`${head}\r\nAllow: /a/b$${tail}`));
});

it.each<[string | Uint8Array, EditRequest, string]>([
  [
    forAll('Allow: /*.pdf$', 'Disallow: /'),
    { block: ['/a.pdf'] },
    'long enough to beat Allow: /*.pdf$ on line 2',
  ],
  [forAll('Disallow: /d/'), { allow: ['/d/index.html'] }, '/d/ would be allowed for Google'],
  [forAll('Disallow: /d/'), { allow: ['/d/*'], exact: true }, 'No rule does what was asked'],
  ['<!doctype html><title>Shop</title>', { block: ['/a/'] }, 'an HTML page'],
  ['{\n  "name": "shop"\n}\n', { block: ['/a/'] }, 'not a robots.txt file'],
  [Buffer.from('\ufeffUser-agent: *', 'utf16le'), { block: ['/a/'] }, 'UTF-16'],
  [forAll('#'.repeat(520_000)), { block: ['/a/'] }, 'over 512,000 bytes'],
  [forAll('#'.repeat(511_980)), { block: ['/a/'] }, 'would grow past'],
])('refuses, case %#', (file, request, reason) => {
  expect(edit(parse(file), request)).toMatchObject({
    status: 'refused',
    reason: expect.stringContaining(reason),
  });
});

it.each<[string, EditRequest, string, string]>([
  [
    forAll('Disallow: /d/'),
    { allow: ['/d/index.html'], exact: true },
    'changes-more',
    'Allow /d/$ as well',
  ],
  [
    forAll('Allow: /*.pdf$', 'Disallow: /'),
    { block: ['/a.pdf'] },
    'rule-too-short',
    'Change all that starts with /a.pdf',
  ],
])('a refusal offers a request that works, case %#', (file, request, code, label) => {
  const result = edit(parse(file), request);
  expect(result).toMatchObject({ refusal: { code }, remedies: [{ label }] });
  const { text } = edited(file, (result as EditRefused).remedies[0].request);
  const [path] = request.allow ?? request.block ?? [];
  expect(allowed(text, path, 'Googlebot')).toBe(Boolean(request.allow));
});

describe('the notes', () => {
  const FILE = `${forAll('Disallow: /a/')}User-agent: GPTBot\nDisallow: /\nUser-agent: bingbot\nDisallow: /a/\n`;
  const notes = (request: EditRequest, file = FILE) =>
    edited(file, request)
      .notes.map(({ message }) => message)
      .join('\n');

  it.each<[EditRequest, string]>([
    [{ block: ['/admin'] }, '/admin is taken as one URL.'],
    [{ block: ['/.git', '/admin'] }, '/.git is taken as one URL, as is 1 more path.'],
    [{ allow: ['https://a.example/a/post/'] }, 'Give /a/post/$ for one page'],
    [{ block: ['https://a.example'] }, '/ is taken as the whole site'],
    [{ block: ['/'] }, 'closed to Googlebot and bingbot, so its pages will drop out of search'],
    [{ block: ['/b/'] }, 'do not apply to them: AdsBot-Google'],
    [{ allow: ['/'], purposes: ['all'] }, 'Left closed inside /: /a/.'],
    [{ allow: ['/*'] }, 'stay out: GPTBot.'],
    [{ allow: ['/a/b.pdf'] }, 'stay out: GPTBot.'],
    [
      { allow: ['/a/b.pdf'], agents: ['*'] },
      'still blocked for crawlers that read another group than *: bingbot.',
    ],
    [
      { block: ['/b.pdf'], agents: ['*'] },
      'still allowed for crawlers that read another group than *: bingbot.',
    ],
  ])('on %j say %j', (request, note) => {
    expect(notes(request)).toContain(note);
    expect(notes(request)).not.toMatch(/ --[a-z]/);
    for (const remedy of edited(FILE, request).notes.flatMap(({ remedies }) => remedies))
      expect(edited(FILE, remedy.request).text).not.toBe(edited(FILE, request).text);
  });

  it('say nothing where nothing can surprise', () => {
    expect(notes({ allow: ['/a/b.pdf'], agents: ['*', 'bingbot'] })).toBe('');
    expect(notes({ allow: ['/a/b.pdf'], preset: 'open' })).not.toContain('shut out');
    expect(notes({ allow: ['/a/b/'], exact: true }, forAll('Disallow: /a/'))).toBe('');
  });

  it('say who stays out of a site that is open to a few', () => {
    const file = `${forAll('Disallow: /')}User-agent: Googlebot\nDisallow: /a/\n`;
    expect(notes({ allow: ['/a/b.pdf'] }, file)).toContain('unnamed crawlers');
  });

  it('say that the file has a policy', () => {
    const { text } = generate({ block: ['/a/'] });
    expect(notes({ allow: ['/a/b.pdf'] }, text)).toContain('Make the same change in its policy');
  });
});

it('allows an index page together with its folder', () => {
  const { text } = edited(forAll('Disallow: /d/'), { allow: ['/d/index.html', '/d/$'] });
  expect(['/d/', '/d/index.html', '/d/x'].map((path) => allowed(text, path, 'Googlebot'))).toEqual([
    true,
    true,
    false,
  ]);
});

it.each<[unknown, string]>([
  [{}, 'Give a path'],
  [{ block: ['/'], agents: [] }, 'The list of crawlers is empty'],
  [{ allow: ['/a'], constructor: 1 }, 'Unknown key "constructor"'],
  [{ allow: ['/a'], exact: 'yes' }, 'exact: Expected true or false'],
  [{ choices: { agents: { GPTBot: 'block', gptbot: 'allow' } } }, 'named twice'],
  [{ alow: ['/a'] }, 'Did you mean "allow"?'],
  [{ allow: ['/a\nAllow: /'] }, 'line break'],
  [{ allow: ['/a#b'] }, 'holds a #'],
  [{ block: ['/b,/c'] }, 'looks like several paths'],
  [{ allow: ['a'] }, 'must start with /'],
  [{ allow: ['/robots.txt'] }, 'matches no URL'],
  [{ allow: ['/a'], block: ['/a$'] }, 'both allowed and blocked'],
  [{ block: ['/'], agents: ['Gogglebot'] }, 'Did you mean Googlebot?'],
  [{ block: ['/'], purposes: ['robots'] }, 'purposes[0]'],
  [{ preset: 'closed', agents: ['GPTBot'] }, 'there are none'],
])('rejects the request %j', (request, message) => {
  const call = () => edit(parse(forAll('Disallow: /a')), request as EditRequest);
  expect(call).toThrow(PolicyError);
  expect(call).toThrow(message);
});

it.each([
  ['/%7Ea/b', '/~a/b'],
  ['/~a/b', '/%7Ea/b'],
  ['/é/b', '/%C3%A9/b'],
  ['/s?u=a%2Fb', '/s?u=a/b'],
  ['*a/b*****', '/c/a/b'],
])('Disallow: %s is seen to bear on %s, though they start differently', (rule, folder) => {
  const before = parse(`User-agent: *\nDisallow: ${rule}\n`);
  const result = edit(before, { allow: [`${folder}*`], agents: ['*'] });
  expect(before.isAllowed(folder, '*')).toBe(false);
  expect(result.status === 'edited' && parse(result.text).isAllowed(folder, '*')).toBe(true);
});
