import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { contents } from '../../support/contents';
import { delegateTasks } from '../../support/jobs';
import { PRELUDE, Scratch } from '../../support/scratch';

export const SUBMODULE = `git init -q -b main ../lib; (cd ../lib; echo 1 >f; save)
  git -c protocol.file.allow=always submodule -q add ../lib lib; save`;

/** A person whose checkout is set up by a shell script. */
export class Project extends Scratch {
  constructor(script = '', init = '') {
    super({ git: false });
    onTestFinished(() => this.remove());
    this.sh(`git init -q -b main ${init}\n${script}`);
  }

  /** Delegates scripts as tasks that follow each other, and gives the job. */
  async job(scripts: string | string[], ...flags: string[]) {
    const tasks = [scripts]
      .flat()
      .map((script, number) => ({ run: `set -e\n${PRELUDE}\n${script}`, after: number > 0 ? [number] : [] }));
    const { job, stderr } = await delegateTasks(this, tasks, ...flags);
    if (!job) throw new Error(stderr);
    return { ...job, stderr, output: job.results.tasks.at(-1).output, note: job.results.tasks.at(-1).message };
  }

  /** What the last script prints in a workspace. All must succeed. */
  async output(scripts: string | string[]) {
    const job = await this.job(scripts);
    expect(job.status, job.output + job.message).toBe('completed');
    return job.output;
  }

  /** The id of a job that has run a script, and is not applied. */
  async change(script: string) {
    const job = await this.job(script);
    expect(job.status, job.output + job.message).toBe('completed');
    return job.job_id;
  }

  /** Applies a script's work, which must leave what it does in a copy of the checkout. Gives the changed files. */
  async roundTrip(script: string, gitFolder = this.path('.git')) {
    const history = contents(gitFolder);
    const copy = join(this.folder, 'copy');
    this.sh(`rm -rf ../copy; cp -a . ../copy`);
    const id = await this.change(script);
    const { files } = await this.json('jobs', 'apply', id);
    expect((await this.json('jobs', 'apply', id)).files).toEqual([]);
    expect(contents(gitFolder)).toEqual(history);
    this.sh(script, copy);
    expect(contents(this.project)).toEqual(contents(copy));
    return files;
  }

  /** The names of the files in the state folder that hold a text, also in git's compressed form. */
  stateHolding(text: string) {
    const stores = `for store in snapshots/*; do git -C "$store" cat-file --batch-all-objects --batch 2>/dev/null |
      grep -qa '${text}' && echo "$store" || :; done`;
    return this.sh(`grep -rla '${text}' . || :; ${stores}`, this.state).split('\n').filter(Boolean);
  }
}
