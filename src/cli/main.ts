import { Command } from 'commander';
import { description, version } from '../../package.json';
import { OrchestratorError } from '../client/errors';
import { codeOf, messageOf, UserError } from '../errors';
import { INSIGHT_COMMANDS } from './commands/insight';
import { JOB_COMMANDS } from './commands/jobs';
import { POLICY_COMMANDS } from './commands/policy';
import { printError } from './output';

const program = new Command('orchestrator').description(description).version(version);
program.showHelpAfterError();
for (const register of [...POLICY_COMMANDS, ...INSIGHT_COMMANDS, ...JOB_COMMANDS]) register(program);

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? 0 : 1));

try {
  await program.parseAsync();
} catch (error) {
  const isExpected = error instanceof UserError || codeOf(error) !== undefined;
  const code = error instanceof OrchestratorError ? `${error.code}: ` : '';
  printError(!isExpected && error instanceof Error ? String(error.stack) : code + messageOf(error));
  process.exitCode = 1;
}
