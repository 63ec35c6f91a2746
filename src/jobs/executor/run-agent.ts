import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { tryParseJson } from '../../common/files/json-file';
import { withoutMiddle } from '../../common/text/plain';
import { HOST_FACTS, installHint } from '../../config/hosts';
import type { AgentWork } from '../../contract/agent-work';
import { METERED_VARIABLE } from '../../hook/call/metered';
import { hookCommand } from '../../hosts/install/command';
import type { AgentPlace, Report } from '../../hosts/shared/worker/types';
import { WORKER_ADAPTERS } from '../../hosts/workers';
import { runProcess } from '../process/run-process';
import { followAgent } from './follow-agent';
import { adviceFor } from './refusal-advice';
import { endingOfExit, MAX_OUTPUT, type WorkContext, type WorkOutcome } from './work';

const MAX_STDERR = 2000;

/** Runs a host's CLI headless, and reads the outcome from its output stream. */
export async function runAgent(
  work: AgentWork,
  where: Pick<AgentPlace, 'top' | 'scratch' | 'protectedFolder'>,
  context: WorkContext,
): Promise<WorkOutcome> {
  const { program } = HOST_FACTS[work.host];
  const { sharesCallIds, unreported = [], launch, reader: newReader } = WORKER_ADAPTERS[work.host];
  const { cwd, log } = context;
  const metered = join(where.scratch, 'metered');
  const place = {
    ...where,
    cwd,
    env: { ...context.env, [METERED_VARIABLE]: metered },
    hookCommand: hookCommand(work.host),
  };
  const report: Report = (event) => {
    if (event.type === 'log') log.write(event.text);
    else if (event.type === 'edited') context.onEdit(event.paths.map((path) => resolve(cwd, path)));
    else if (event.type !== 'tool-used' || sharesCallIds || !existsSync(metered)) context.report(event);
  };
  const givingUp = new AbortController();
  const reader = newReader(report, place);
  let stderrEnd = (): string => '';
  const exit = await runProcess({
    ...context,
    ...launch(work, place),
    program,
    signal: AbortSignal.any([context.signal, givingUp.signal]),
    listen(stdout, stderr) {
      followAgent({ stdout, stderr }, reader, report, { signal: context.signal, giveUp: () => givingUp.abort() });
      stderrEnd = log.follow([stderr], MAX_STDERR);
    },
  });
  if (exit.startFault?.code === 'ENOENT') {
    return {
      code: 'worker_not_found',
      message: `${program} is not on PATH. Install it with: ${installHint(work.host)}`,
      output: '',
    };
  }
  const stderr = stderrEnd();
  const ending = reader.finish({ exitCode: exit.exitCode, stderr });
  if (!ending) {
    const { code, message = 'it gave no result' } = endingOfExit(exit);
    return {
      code: code === 'ok' ? 'task_failed' : code,
      message: [message, stderr].filter(Boolean).join(': '),
      output: '',
      unknown: exit.startFault ? [] : ['cost_usd', 'input_tokens', 'output_tokens', ...unreported],
    };
  }
  const { text, structured, ...rest } = ending;
  return {
    ...rest,
    refused: [...new Set(rest.refused.map((rule) => adviceFor(rule, work.rules, place)))],
    unknown: [...rest.unknown, ...unreported],
    leftRunning: reader.leftRunning?.length ? reader.leftRunning : exit.leftRunning,
    output: withoutMiddle(log.redact(text), MAX_OUTPUT),
    structured:
      work.outputSchema && (structured ?? tryParseJson(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1))),
  };
}
