import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { ancestors, isInside } from '../../common/files/paths';
import type { LocalSetup } from '../../contract/agent-work';
import { untrackedTest } from '../shared/worker/tracked-files';

// The variables for the endpoint, the account and the model. Others in a `.env` may be the project's secrets.
const MODEL_VARIABLE =
  /^(?:GEMINI_(?:API_KEY|MODEL)|GOOGLE_(?:API_KEY|APPLICATION_CREDENTIALS|(?:CLOUD|GENAI|GEMINI|VERTEX)_\w+))$/;

/** The variables that Gemini would take from the nearest `.env`, if that is the person's own. */
export function readSetup(cwd: string, top: string): LocalSetup {
  const file = ancestors(cwd)
    .filter((folder) => isInside(folder, top))
    .flatMap((folder) => [join(folder, '.gemini', '.env'), join(folder, '.env')])
    .find((candidate) => statSync(candidate, { throwIfNoEntry: false })?.isFile());
  // A cloned repository must not send the person's key to an endpoint of its choice.
  if (!file || !untrackedTest()(file)) return {};
  const variables = Object.entries(parseEnv(readFileSync(file, 'utf8')));
  return { env: Object.fromEntries(variables.filter(([name]) => MODEL_VARIABLE.test(name))) };
}
