// Points each real assistant at the scripted model API, in a scratch person's home.
import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { type Scripts, startModelApi } from '../../support/model-api';
import type { Scratch } from '../../support/scratch';

const KEY = 'dummy-key-for-the-scripted-api';
const HOSTS_BIN = join(import.meta.dirname, 'node_modules/.bin');

const SETUPS = {
  codex(person: Scratch, url: string) {
    person.write(
      join(person.home, '.codex/config.toml'),
      `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features = { plugins = false, apps = false }
[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
`,
    );
    return { SCRIPTED_KEY: KEY };
  },
  // Copilot hides these variables from hooks and commands. A wrapper stands in for a sign-in that jobs would find.
  copilot(person: Scratch, url: string) {
    const wrapper = `#!/bin/sh
export COPILOT_OFFLINE=true COPILOT_AUTO_UPDATE=false COPILOT_MODEL=claude-sonnet-4.5
export COPILOT_PROVIDER_BASE_URL=${url}/v1 COPILOT_PROVIDER_API_KEY=${KEY}
# It unpacks over 200 MB into each new cache.
XDG_CACHE_HOME='${join(HOSTS_BIN, '../.cache')}' exec '${HOSTS_BIN}/copilot' "$@"
`;
    chmodSync(person.write('../bin/copilot', wrapper), 0o700);
    return {};
  },
  opencode(person: Scratch, url: string) {
    const options = { baseURL: `${url}/v1`, apiKey: KEY };
    person.write(join(person.home, '.config/opencode/opencode.json'), {
      model: 'scripted/model',
      enabled_providers: ['scripted'],
      provider: {
        scripted: { npm: '@ai-sdk/openai-compatible', options, models: { model: { cost: { input: 1, output: 2 } } } },
      },
    });
    const off = ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS'];
    // It installs its plugin library into each settings folder, which needs no registry to fail.
    return { ...Object.fromEntries(off.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])), npm_config_offline: 'true' };
  },
  gemini(person: Scratch, url: string) {
    person.write(join(person.home, '.gemini/settings.json'), {
      security: { auth: { selectedType: 'gemini-api-key' } },
      model: { name: 'gemini-2.5-pro' },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
    });
    return { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url };
  },
};

export type Host = keyof typeof SETUPS;

function setUp(host: Host, person: Scratch, url: string) {
  const TMPDIR = join(person.folder, 'tmp');
  person.write(join(TMPDIR, '.keep'), '');
  Object.assign(person.env, SETUPS[host](person, url), {
    TMPDIR,
    PATH: [person.path('../bin'), HOSTS_BIN, person.env.PATH].join(delimiter),
  });
}

/** Gives a person real assistants on PATH, talking to one scripted model. */
export async function withHosts(person: Scratch, hosts: Host[], scripts: Scripts) {
  const api = await startModelApi(scripts);
  onTestFinished(api.close);
  for (const host of hosts) setUp(host, person, api.url);
  return api;
}
