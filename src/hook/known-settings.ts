import { join } from 'node:path';
import { type Environment, settingsFolder } from '../config/folders';
import { readTextFile } from '../config/json-file';
import { loadSettings } from '../config/layers';
import { type Project, personalFiles, teamFile } from '../config/project';
import type { Settings } from '../config/schema';

/** A project's settings, and what the person should hear about their files. */
export interface ProjectSettings {
  settings: Settings;
  problems: string[];
}

const MAX_KNOWN = 8;
const MAX_KNOWN_TEXT = 32 * 1024;

/**
 * The settings, as JSON, that the latest faultless files gave, by those files' whole text. Setting up the schema is
 * the largest cost of a cold call, and it is put off until a text is new.
 */
export const knownSettings = { byText: new Map<string, string>(), hasChanged: false };

/** A project's settings as its files are now. */
export function currentSettings(project: Project, env: Environment): ProjectSettings {
  const text = textOfFiles(project, env);
  const known = text && knownSettings.byText.get(text);
  if (known) return { settings: JSON.parse(known), problems: [] };
  const { settings, problems, sources } = loadSettings(project, env);
  // A file may have changed between the two readings.
  if (text && problems.length === 0 && text === textOfFiles(project, env)) remember(text, settings);
  const isSwitchedOff = !settings.enabled && sources.has('enabled');
  return { settings, problems: isSwitchedOff ? [] : problems };
}

// All that `loadSettings` depends on.
function textOfFiles(project: Project, env: Environment): string | undefined {
  const files = [join(settingsFolder(env), 'config.json'), teamFile(project), ...personalFiles(project, env)];
  try {
    const text = JSON.stringify(files.map(readTextFile));
    return text.length <= MAX_KNOWN_TEXT ? text : undefined;
  } catch {
    return undefined;
  }
}

function remember(text: string, settings: Settings): void {
  knownSettings.byText = new Map([...knownSettings.byText.set(text, JSON.stringify(settings))].slice(-MAX_KNOWN));
  knownSettings.hasChanged = true;
}
