import type { JSX } from 'preact';
import type { Change, Diff } from '../../src/analysis/diff.ts';
import {
  changeCause,
  changesByCrawlers,
  crawlerSetText,
  diffHeadline,
  otherDifferences,
} from '../../src/wording/diff.ts';
import { count, printable } from '../../src/wording/text.ts';
import { Example } from '../audit/findings.tsx';
import { agentLabel, Badge, LongList, Notice, shown } from '../ui/marks.tsx';

const MOST_NAMES_IN_HEADING = 6;

interface Props {
  diff: Diff;
  /** The later file is the draft, so an example can lead to its decision. */
  isOfDraft?: boolean;
}

function ChangeItem({ change, isOfDraft }: { change: Change; isOfDraft?: boolean }): JSX.Element {
  const { example, agents } = change;
  const tone = change.change === 'blocked' ? 'blocked' : 'allowed';
  return (
    <li class={tone}>
      <Badge tone={tone}>{tone === 'blocked' ? 'Now blocked' : 'Now open'}</Badge>
      <div>
        {isOfDraft ? <Example url={example} agent={agents[0]} /> : <code>{shown(example)}</code>}
        <p class="footnote">{printable(changeCause(change))}</p>
      </div>
    </li>
  );
}

function Names({ agents }: { agents: string[] }): JSX.Element | null {
  if (agents.length <= MOST_NAMES_IN_HEADING) return null;
  return (
    <details class="footnote">
      <summary>{count(agents.length, 'name')}</summary>
      {agents.map(agentLabel).join(', ')}
    </details>
  );
}

/** What becomes blocked or opens, and for whom. */
export function Changes({ diff, isOfDraft }: Props): JSX.Element {
  const tone = diff.equivalent === true ? 'allowed' : 'warning';
  return (
    <>
      <Notice tone={tone}>
        <b>{printable(diffHeadline(diff))}</b>
      </Notice>
      <LongList items={changesByCrawlers(diff)} first={8} class="audiences">
        {(changes) => (
          <li key={changes[0].agents[0]}>
            <h3>{printable(`For ${crawlerSetText(changes[0].agents, diff.agents)}`)}</h3>
            <Names agents={changes[0].agents} />
            <LongList items={changes} first={isOfDraft ? 6 : 3} class="changes">
              {(change) => <ChangeItem change={change} isOfDraft={isOfDraft} />}
            </LongList>
          </li>
        )}
      </LongList>
      <LongList items={otherDifferences(diff)} first={6} class="remarks">
        {(sentence) => <li key={sentence}>{shown(sentence)}</li>}
      </LongList>
    </>
  );
}
