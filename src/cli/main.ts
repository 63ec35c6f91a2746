import { Command } from 'commander';
import { description, version } from '../../package.json';
import { OrchestratorError } from '../client/errors';
import { codeOf, messageOf, UserError } from '../common/errors';
import { type Cache, saveCodeIfStateExists } from '../hook/cache-file';
import { INSIGHT_COMMANDS } from './commands/insight';
import { JOB_COMMANDS } from './commands/jobs/index';
import { POLICY_COMMANDS } from './commands/policy';
import { printError } from './terminal/output';

/** Runs the command line of this process. */
export async function run(cache?: Cache): Promise<void> {
  const program = new Command('orchestrator').description(description).version(version);
  program.showHelpAfterError();
  for (const register of [...POLICY_COMMANDS, ...INSIGHT_COMMANDS, ...JOB_COMMANDS]) register(program);
  try {
    await program.parseAsync();
    saveCodeIfStateExists(cache);
  } catch (error) {
    const isExpected = error instanceof UserError || codeOf(error) !== undefined;
    const code = error instanceof OrchestratorError ? `${error.code}: ` : '';
    printError(!isExpected && error instanceof Error ? String(error.stack) : code + messageOf(error));
    process.exitCode = 1;
  }
}
