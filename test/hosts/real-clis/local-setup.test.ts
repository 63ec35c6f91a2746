import { expect, onTestFinished, test } from 'vitest';
import { startModelApi } from '../../support/model-api';
import { newPerson } from '../../support/person';
import { withHosts } from './setups';

test("OpenCode's worker uses the provider of the project's ignored settings", async () => {
  const person = newPerson();
  const usual = await withHosts(person, ['opencode'], {});
  const gateway = await startModelApi({});
  onTestFinished(gateway.close);
  person.write('.gitignore', 'opencode.json\n*.key\n');
  person.write('gateway.key', 'key-of-the-project');
  const options = { baseURL: `${gateway.url}/v1`, apiKey: '{file:./gateway.key}' };
  person.write('opencode.json', { provider: { scripted: { options } } });
  await person.run('delegate', 'any request at all', '--agent', 'opencode');
  expect(usual.requests).toEqual([]);
  expect(gateway.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer key-of-the-project']);
});

test("Gemini's worker uses the account in the person's own .env", async () => {
  const person = newPerson();
  const api = await withHosts(person, ['gemini'], {});
  delete person.env.GEMINI_API_KEY;
  person.write('.gitignore', '.env\n');
  person.write('.gemini/.env', 'GEMINI_API_KEY="key-of-the-project"\n');
  await person.run('delegate', 'any request at all', '--agent', 'gemini');
  expect(api.requests.at(-1).headers['x-goog-api-key']).toBe('key-of-the-project');
});
