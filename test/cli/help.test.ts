import { expect, test } from 'vitest';
import { OWN_COMMANDS } from '../../src/policy/own-command-table';
import { newPerson } from '../support/person';

// A command's file is found by its name, so no type check notices a missing one.
test.each(Object.keys(OWN_COMMANDS))('%s has a file that loads', async (name) => {
  expect(await newPerson().run(name, '--help')).toContain(`Usage: orchestrator ${name}`);
});
