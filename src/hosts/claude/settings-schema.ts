// Claude Code ignores a whole settings file, hooks included, if one of these keys has the wrong type, and gives no
// warning when headless. Keys whose bad values it merely skips are not listed. A test compares this with the real CLI.

import * as z from 'zod/mini';
import { toDotPath } from 'zod/v4/core';
import { isStrictJson, readTextFile } from '../../common/files/json-file';
import { orElse } from '../shared/or-else';

const TEXT_KEYS = `$schema apiKeyHelper customHeadersHelper proxyAuthHelper awsCredentialExport awsAuthRefresh
  gcpAuthRefresh otelHeadersHelper processWrapper model advisorModel agent outputStyle language timeZone timeFormat
  plansDirectory autoMemoryDirectory prUrlTemplate attributionProject minimumVersion`;
const FLAG_KEYS = `respectGitignore includeCoAuthoredBy includeGitInstructions enforceAvailableModels
  enableAllProjectMcpServers disableClaudeAiConnectors disableBundledSkills disableAllHooks disableAgentView
  disableRemoteControl disableWorkflows disableArtifact enableArtifact enableWorkflows disableSkillShellExecution
  allowManagedHooksOnly allowManagedPermissionRulesOnly allowManagedMcpServersOnly skipWebFetchPreflight
  spinnerTipsEnabled syntaxHighlightingDisabled alwaysThinkingEnabled fastMode fastModePerSessionOptIn
  promptSuggestionEnabled showClearContextOnPlanAccept prefersReducedMotion autoMemoryEnabled autoDreamEnabled
  showThinkingSummaries skipDangerousModePermissionPrompt skipAutoPermissionPrompt useAutoModeDuringPlan verbose
  autoCompactEnabled autoScrollEnabled fileCheckpointingEnabled showTurnDuration showMessageTimestamps
  terminalProgressBarEnabled todoFeatureEnabled remoteControlAtStartup voiceEnabled channelsEnabled`;
const LIST_KEYS = `fallbackModel availableModels allowedHttpHookUrls httpHookAllowedEnvVars companyAnnouncements
  claudeMdExcludes`;
const OBJECT_KEYS =
  'env fileSuggestion modelOverrides skillOverrides worktree spinnerVerbs pluginConfigs remote voice autoMode';

const A_LIST = 'expected a list';
const AN_OBJECT = 'expected an object';

/** Why Claude Code would ignore a settings file with this text. */
export function whyIgnored(text: string): string | undefined {
  if (text.trim() === '') return undefined;
  if (!isStrictJson(text)) return 'it has comments, trailing commas or other faults of JSON';
  const [issue] = settingsSchema().safeParse(JSON.parse(text.trim())).error?.issues ?? [];
  return issue && [toDotPath(issue.path), issue.message].filter(Boolean).join(': ');
}

/** Whether Claude Code would use a settings file. */
export function isAccepted(file: string): boolean {
  return orElse(() => whyIgnored(readTextFile(file) ?? '') === undefined, false);
}

// Built on demand, because most commands that load this module never check a settings file.
function settingsSchema(): z.ZodMiniType {
  const text = z.string('expected text');
  const flag = z.boolean('expected true or false');
  const number = z.number('expected a number');
  const texts = z.array(text, A_LIST);
  const rules = z.array(z.unknown(), A_LIST);
  const servers = z.union([text, texts], A_LIST);
  return optionalFields({
    ...each(TEXT_KEYS, text),
    ...each(FLAG_KEYS, flag),
    ...each(LIST_KEYS, texts),
    ...each(OBJECT_KEYS, optionalFields({})),
    ...each('enabledMcpjsonServers disabledMcpjsonServers', servers),
    cleanupPeriodDays: z.int('expected a whole number').check(z.positive('expected a number above 0')),
    feedbackSurveyRate: number,
    autoUpdatesChannel: oneOf('latest stable rc'),
    defaultShell: oneOf('bash powershell'),
    disableAutoMode: oneOf('disable'),
    attribution: z.union([flag, optionalFields(each('commit pr', text))], 'expected text for commit and pr'),
    enabledPlugins: z.record(
      z.string(),
      z.union([flag, texts, optionalFields({})], 'expected true or false'),
      AN_OBJECT,
    ),
    statusLine: z.object({ type: oneOf('command'), command: text, padding: z.optional(number) }, AN_OBJECT),
    permissions: optionalFields({
      ...each('allow ask deny', rules),
      additionalDirectories: texts,
      defaultMode: oneOf('default manual acceptEdits plan auto dontAsk bypassPermissions'),
      disableBypassPermissionsMode: oneOf('disable'),
    }),
    sandbox: optionalFields({
      ...each('enabled autoAllowBashIfSandboxed allowUnsandboxedCommands failIfUnavailable', flag),
      excludedCommands: texts,
      network: optionalFields({ ...each('allowedDomains allowUnixSockets', texts), allowLocalBinding: flag }),
      filesystem: optionalFields(each('allowWrite denyWrite allowRead denyRead', texts)),
    }),
    // A faulty hook of any other event is only skipped.
    hooks: optionalFields(each('PreToolUse PermissionRequest', hookGroupsSchema(text, flag))),
  });
}

function hookGroupsSchema(text: z.ZodMiniType, flag: z.ZodMiniType): z.ZodMiniType {
  const timeout = z.number('expected a number').check(z.positive('expected a number above 0'));
  const handlerOf = (type: string, fields: z.core.$ZodShape) =>
    z.object({ type: z.literal(type), ...fields, timeout: z.optional(timeout), if: z.optional(text) });
  const handler = z.discriminatedUnion(
    'type',
    [
      handlerOf('command', { command: text, args: z.optional(z.array(text, A_LIST)), async: z.optional(flag) }),
      handlerOf('prompt', { prompt: text }),
      handlerOf('agent', { prompt: text }),
      handlerOf('http', { url: z.url('expected a URL') }),
      handlerOf('mcp_tool', { server: text, tool: text }),
    ],
    'expected a hook whose type is command, prompt, agent, http or mcp_tool',
  );
  return z.array(z.object({ matcher: z.optional(text), hooks: z.array(handler, A_LIST) }, AN_OBJECT), A_LIST);
}

function optionalFields(shape: z.core.$ZodShape): z.ZodMiniType {
  return z.partial(z.object(shape, AN_OBJECT));
}

function each(keys: string, schema: z.ZodMiniType): z.core.$ZodShape {
  return Object.fromEntries(keys.split(/\s+/).map((key) => [key, schema]));
}

function oneOf(words: string): z.ZodMiniType {
  return z.enum(words.split(' '), `expected ${words.replaceAll(' ', ' or ')}`);
}
