import type { Environment } from '../../common/environment';
import { readTextFile } from '../../common/files/json-file';
import { type RuleOrigins, ruleFolderFinder, type SettingsFile, settingsFiles } from '../../config/files';
import { describeProblem, loadSettings } from '../../config/layers';
import type { Project } from '../../config/project';
import type { Settings } from '../../config/schema';
import type { Places } from '../../policy/types';

/** A project's settings, and what the person should hear about their files. */
export interface ProjectSettings {
  settings: Settings;
  problems: string[];
  ruleFolders: Places['ruleFolders'];
}

/** It names no folder, so that projects whose files read the same can share it. */
type Checked = [Settings, RuleOrigins];

const MAX_KNOWN = 8;
const MAX_KNOWN_TEXT = 32 * 1024;

/**
 * The settings, as JSON, that the latest faultless files gave, by those files' whole text. Setting up the schema is
 * the largest cost of a cold call, and it is put off until a text is new.
 */
export const knownSettings = { byText: new Map<string, string>(), hasChanged: false };

/** A project's settings as its files are now. */
export function currentSettings(project: Project, env: Environment): ProjectSettings {
  const files = settingsFiles(project, env);
  const result = ([settings, origins]: Checked, problems: string[]): ProjectSettings => ({
    settings,
    problems,
    ruleFolders: ruleFolderFinder(project, files, origins),
  });
  const text = textOf(files);
  const known = text && knownSettings.byText.get(text);
  if (known) return result(JSON.parse(known), []);
  const { settings, ruleOrigins, problems, sources } = loadSettings(project, env);
  // A file may have changed between the two readings.
  if (text && problems.length === 0 && text === textOf(settingsFiles(project, env)))
    remember(text, [settings, ruleOrigins]);
  const isSwitchedOff = !settings.enabled && sources.has('enabled');
  return result([settings, ruleOrigins], isSwitchedOff ? [] : problems.map(describeProblem));
}

// All that `loadSettings` depends on.
function textOf(files: SettingsFile[]): string | undefined {
  try {
    const text = JSON.stringify(files.map(({ file }) => readTextFile(file)));
    return text.length <= MAX_KNOWN_TEXT ? text : undefined;
  } catch {
    return undefined;
  }
}

function remember(text: string, checked: Checked): void {
  knownSettings.byText = new Map([...knownSettings.byText.set(text, JSON.stringify(checked))].slice(-MAX_KNOWN));
  knownSettings.hasChanged = true;
}
