// The moments of an apply that are too short to hit from outside.
import { expect, test } from 'vitest';
import { type SwapPlan, swap, takeBack } from '../../../src/jobs/workspace/apply/swap';
import { stampAt } from '../../../src/jobs/workspace/disk/stamp';
import { Project } from './project';

function planned() {
  const project = new Project(
    'mkdir -p ../.staging/old ../.staging/new; echo old | tee a b; cd ../.staging/new; echo new | tee 0 1 2',
  );
  const staging = project.path('../.staging');
  const steps = ['a', 'b', 'c'].map((name, number) => ({
    name,
    before: stampAt(project.path(name)),
    after: stampAt(`${staging}/new/${number}`),
  }));
  const plan: SwapPlan = { top: project.project, staging, steps };
  return { project, plan, files: () => project.sh('grep . *').trim().split('\n') };
}

test.each([
  ['b', ['a:old', 'b:saved']],
  ['c', ['a:old', 'b:old', 'c:saved']],
])('%s, saved after it was read, stops the swap and is kept', (name, expected) => {
  const { project, plan, files } = planned();
  project.write(name, 'saved\n');
  expect(swap(plan)).toBe(name);
  takeBack(plan);
  expect(files()).toEqual(expected);
});

test('a file saved between a kill and the next command is kept, however often it is taken back', () => {
  const { project, plan, files } = planned();
  expect(swap(plan)).toBeUndefined();
  project.write('b', 'saved\n');
  takeBack(plan);
  takeBack(plan);
  expect(files()).toEqual(['a:old', 'b:saved']);
});

test('a file saved while the old one was moved aside does not cost the old one', () => {
  const { project, plan, files } = planned();
  project.sh('mv a ../.staging/old/0; echo saved >a');
  takeBack(plan);
  expect(files()).toEqual(['a:saved', 'a.staging:old', 'b:old']);
});
