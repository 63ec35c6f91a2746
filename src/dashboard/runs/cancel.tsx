import type { JSX } from 'preact';
import { useId, useRef, useState } from 'preact/hooks';
import type { JobTree } from '../../contract/job-schemas';
import { path, Refused, request } from '../shared/api';
import { headline } from '../shared/format';
import { tabStopOfChart } from './chart';

/** A button that cancels a job, after asking. */
export function Cancel({ job }: { job: JobTree }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  const [problem, setProblem] = useState('');
  const [isSent, setSent] = useState(false);
  const noun = job.parent_job_id ? 'job' : 'run';

  const cancel = async (): Promise<void> => {
    setSent(true);
    setProblem('');
    try {
      await request(path`/jobs/${job.job_id}/cancel`, { method: 'POST' });
      dialog.current?.close();
      // The cancel button is about to disappear, so the focus moves to the chart.
      tabStopOfChart()?.focus();
    } catch (error) {
      setProblem(error instanceof Refused ? error.message : 'The coordinator did not answer.');
    }
    setSent(false);
  };

  return (
    <>
      <button type="button" class="danger" onClick={() => dialog.current?.showModal()}>
        Cancel {noun}
      </button>
      <dialog ref={dialog} aria-labelledby={heading} onKeyDown={(event) => event.stopPropagation()}>
        <h2 id={heading}>Cancel this {noun}?</h2>
        <blockquote>{headline(job)}</blockquote>
        <p>Its workers, and all below them, are stopped. Finished results and unfinished changes are kept.</p>
        {problem && <p role="alert">{problem}</p>}
        <footer>
          <button type="button" onClick={() => dialog.current?.close()}>
            Keep running
          </button>
          <button type="button" class="danger solid" onClick={cancel}>
            {isSent ? 'Stopping…' : 'Stop the workers'}
          </button>
        </footer>
      </dialog>
    </>
  );
}
