import { plainText } from '../../common/text/plain';
import type { DeniedCalls } from '../../insight/denied';
import { figure, printWrapped } from './layout';
import { colours, print } from './output';

/** Prints the calls most often denied, each with the rule that would allow it. */
export function printMostDenied(denials: DeniedCalls[]): void {
  const [most] = denials;
  if (!most) return;
  const width = figure(most.count).length + 2;
  print('');
  printWrapped(colours.bold('Most often denied'));
  for (const { count, example, reason, allow_rule } of denials) {
    const remedy = allow_rule ? `allow with ${allow_rule}` : `${reason}; no rule allows it`;
    printWrapped(
      `${plainText(example)}  ${colours.dim(`(${plainText(remedy)})`)}`,
      `${figure(count).padStart(width)}  `,
    );
  }
  if (denials.some(({ allow_rule }) => allow_rule))
    printWrapped("To allow one: orchestrator config add rules.allow 'RULE'");
}
