import { runProcess } from '../process/run-process';
import { endingOfExit, MAX_OUTPUT, type WorkContext, type WorkOutcome } from './work';

/** Runs a shell command. Its output is the end of what it printed. */
export async function runCommand(command: string, context: WorkContext): Promise<WorkOutcome> {
  let output = (): string => '';
  const exit = await runProcess({
    ...context,
    program: '/bin/sh',
    args: ['-c', command],
    listen(stdout, stderr) {
      output = context.log.follow([stdout, stderr], MAX_OUTPUT);
    },
  });
  return { ...endingOfExit(exit), output: output(), leftRunning: exit.leftRunning };
}
