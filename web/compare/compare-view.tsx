import type { JSX } from 'preact';
import { problemSentence } from '../../src/wording/verdicts.ts';
import { ANALYSIS_PAUSE_MS } from '../state/answers.ts';
import { updateUndoably } from '../state/draft.ts';
import { update, workspace } from '../state/workspace.ts';
import { AnswerCard } from '../ui/answer-card.tsx';
import { dropTarget, FileButton, Segments } from '../ui/controls.tsx';
import { Notice, shown } from '../ui/marks.tsx';
import { readRobotsFile } from '../ui/transfer.ts';
import { lanes } from '../worker/lane.ts';
import { live } from '../worker/live.ts';
import { Changes, Headline } from './changes.tsx';

const { compareWith, draft, loaded, otherFile } = workspace;

const comparison = live(
  () => ({
    before: compareWith.value === 'loaded' ? loaded.value.text : otherFile.value,
    after: draft.value,
  }),
  (files) => lanes.analysis.run('compare', files),
  ANALYSIS_PAUSE_MS,
);

async function openOther(file: File): Promise<void> {
  updateUndoably(`Comparing with ${file.name}.`, { otherFile: await readRobotsFile(file) });
}

function OtherFile(): JSX.Element {
  return (
    <div class="field" {...dropTarget(openOther)}>
      <div class="heading">
        <h2>
          <label for="other-file">The earlier file</label>
        </h2>
        <FileButton look="quiet" onFile={openOther}>
          Upload
        </FileButton>
      </div>
      <textarea
        id="other-file"
        rows={7}
        wrap="off"
        spellcheck={false}
        placeholder="Paste a robots.txt file. While this is empty, the draft is compared with having no file."
        value={otherFile.value}
        onInput={({ currentTarget }) => update({ otherFile: currentTarget.value })}
      />
    </div>
  );
}

export function CompareView(): JSX.Element {
  const isOther = compareWith.value === 'other';
  return (
    <>
      <div class="row">
        <h2>Compare the draft with</h2>
        <Segments
          label="Compare the draft with"
          value={compareWith.value}
          options={[
            ['loaded', 'The file as loaded'],
            ['other', 'Another file'],
          ]}
          onChange={(value) => update({ compareWith: value })}
        />
      </div>
      {isOther && <OtherFile />}
      <AnswerCard title="What the draft changes" of={comparison}>
        {({ diff, problems }, { before, after }) =>
          before === after && !isOther ? (
            <p class="empty">
              The draft is still {shown(loaded.value.name)} as it was loaded, so the two are
              equivalent.
              <br />
              Edit it to see which URLs become blocked or open, and for whom.
            </p>
          ) : (
            <>
              {problems.map((problem) => (
                <Notice key={problem.kind} tone="error">
                  The earlier file: {problemSentence(problem)}
                </Notice>
              ))}
              <Headline diff={diff} />
              <Changes diff={diff} isOfDraft />
            </>
          )
        }
      </AnswerCard>
    </>
  );
}
