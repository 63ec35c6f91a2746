import { expect, test } from 'vitest';
import { subTasksOf } from '../../../src/jobs/engine/submit/sub-tasks';
import { checkTasks } from '../../../src/jobs/engine/submit/task-list';
import { built } from '../../support/coordinator';

const TWO = [{ prompt: 'Database models', delegate: true }, { prompt: 'API endpoints' }];

test.each([
  '\n    Task: Auth\n    Sub-tasks:\n    1. Database models (delegate to sub-orchestrator)\n    2. API endpoints (direct task)\n  ',
  'Auth\r\n\r\n**Subtasks:**\r\n\r\n\t1) Database models (Delegate to sub-orchestrator).\r\n\r\n\t2) API endpoints\r\n\r\nThanks.',
  'Sub-tasks:\n 9. Database models\n    (delegate to sub-orchestrator)\n10. API endpoints',
  'Sub-tasks:\nIn any order:\n\n1. Database models (delegate to sub-orchestrator)\n2. API endpoints',
])('a list as people type it (%#)', (request) => {
  expect(subTasksOf(request)).toEqual(TWO);
});

test('deeper lines stay with their item, so a child can be split in its turn', () => {
  const [child, other] = subTasksOf(
    'Sub-tasks:\n1. Models (delegate to sub-orchestrator)\n   Sub-tasks:\n   1. Users\n   2. Roles\n2. API',
  );
  expect([subTasksOf(child.prompt), other]).toEqual([[{ prompt: 'Users' }, { prompt: 'Roles' }], { prompt: 'API' }]);
});

test.each([
  '1. One\n2. Two',
  'Sub-tasks: none so far',
  'Sub-tasks:\n- a bullet',
  'Sub-tasks:\nNone.\n## Notes\n1. One',
  'Parse this:\n```\nSub-tasks:\n1. One\n```',
])('%j is one task', (request) => {
  expect(subTasksOf(request)).toBeUndefined();
});

test('a block of code stays with its item, numbered lines and all', () => {
  const first = 'Print this\n\n```\n1. one\n\n2. two\n```';
  expect(subTasksOf(`Sub-tasks:\n1. ${first}\n2. API`)).toEqual([{ prompt: first }, { prompt: 'API' }]);
});

test('tasks without an id get one that no other has', () => {
  expect(checkTasks([{ run: 'a' }, { id: '1', run: 'b' }, { run: 'c' }]).map(({ id }) => id)).toEqual(['_1', '1', '3']);
});

test('the exported validators', () => {
  expect([0, 1, 2].map((depth) => built.validateDepth(depth, 3))).toMatchObject([
    { valid: true, maxWorkers: 8, timeoutSeconds: 450 },
    { valid: true, maxWorkers: 5, timeoutSeconds: 675 },
    { valid: true, maxWorkers: 3, timeoutSeconds: 1012 },
  ]);
  expect(built.validateDepth(1, 3, [10, 8])).toMatchObject({ maxWorkers: 1 });
  expect(built.validateDepth(3, 3)).toMatchObject({ valid: false, code: 'depth_exceeded' });
  expect(built.validateDepth(-1, 3)).toMatchObject({ valid: false, error: expect.stringContaining('negative') });
  expect([built.detectCircularReference(['a', 'b'], 'a'), built.detectCircularReference(['a'], 'b')]).toEqual([
    true,
    false,
  ]);
});
