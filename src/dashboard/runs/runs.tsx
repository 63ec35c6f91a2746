import type { JSX } from 'preact';
import type { JobList, JobSummary } from '../../contract/job-schemas';
import { clockTime, folderName, headline } from '../shared/format';
import { usePaged } from '../shared/live';
import { Empty, Facts, Pager, Waiting } from '../shared/parts';
import { type Place, useRedirect } from '../shared/place';
import { type Entry, Sidebar } from '../shared/sidebar';
import { Run } from './run';
import { StateIcon, stateText } from './state';

const NO_RUNS = {
  title: 'No runs yet',
  hint: "Delegate some work from a project's folder, and its organisation chart appears here as it grows.",
  command: 'orchestrator delegate "Add tests for the parser"',
};

/** The list of runs and the selected run, by default the newest. */
export function Runs({ place }: { place: Place }): JSX.Element {
  const list = usePaged<JobList>('/jobs');
  const jobs = list.data?.jobs ?? [];
  const id = place.run;
  useRedirect(id ? undefined : jobs[0] && { run: jobs[0].job_id });
  if (!id) return <main>{list.data && jobs.length === 0 ? <Empty {...NO_RUNS} /> : <Waiting on={list} />}</main>;
  return (
    <>
      <Sidebar label="Runs" entries={jobs.map(entryOf)} current={id}>
        <Pager of={list} />
      </Sidebar>
      <Run key={id} id={id} place={place} listed={jobs.find(({ job_id }) => job_id === id)} />
    </>
  );
}

function entryOf(job: JobSummary): Entry {
  const content = (
    <>
      <StateIcon of={job} />
      <span class="title">{headline(job)}</span>
      <Facts of={[stateText(job), folderName(job.cwd), clockTime(job.created_at)]} />
    </>
  );
  return { id: job.job_id, place: { run: job.job_id }, content };
}
