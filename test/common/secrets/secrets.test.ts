import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { secretsIn } from '../../../src/common/secrets/environment';
import { redact } from '../../../src/common/secrets/redact';
import { delegateTasks } from '../../support/jobs';
import { newPerson } from '../../support/person';

// Made here, so that no file holds what looks like a live key.
const digest = (seed: string) => createHash('sha512').update(seed).digest();
const hex = (length: number) => digest('hex').toString('hex').slice(0, length);
const mixed = (length: number) => digest('mixed').toString('base64').replace(/\W/g, '').repeat(3).slice(0, length);
const BASE64 = digest('base64').toString('base64');
const COLOUR = (text: string) => `\u001b[01;31m\u001b[K${text}\u001b[m\u001b[K`;

/** Lines with `@@` where the secret goes. */
const SECRETS: [template: string, secret: string][] = [
  ['ENCRYPTION_KEY=@@', 'opensesame'],
  ['CLIENT_SECRET_PROD=@@', 'opensesame'],
  ['DB_PASSWORD_2=@@', 'hunter2'],
  ['DB_PASSWORD_ACME=@@', 'Xk(9s2Lq'],
  ['{"clientSecretProd": "@@"}', 'hunter2'],
  ['{"token": "@@"}', 'hunter2'],
  ['AccountName=shop;AccountKey=@@', BASE64],
  ['SharedAccessKeyName=Root;SharedAccessKey=@@', BASE64],
  ['STRIPE_KEY=@@', mixed(24)],
  ['APP_KEY=@@', `base64:${BASE64}`],
  ['  client-key-data: @@', BASE64],
  ['{"auth": "@@"}', BASE64],
  ['VAULT_SECRET_ID=@@', [8, 4, 4, 4, 12].map(hex).join('-')],
  ['API_TOKEN ?= @@', hex(32)],
  ['<db.password>@@</db.password>', 'hunter2'],
  ['<add key="ClearTextPassword" value="@@" />', 'hunter2'],
  ['- name: DB_PASSWORD\n  value: @@', 'hunter2'],
  ["define('DB_PASSWORD', '@@');", 'hunter2'],
  ["CREATE USER a IDENTIFIED BY '@@';", 'hunter2'],
  ['ENV NPM_TOKEN @@', 'hunter2'],
  ['machine example.invalid login me password @@', 'opensesame'],
  ['curl -H "Accept: a; b" -u me:@@ example.invalid', 'hunter2'],
  ['{"Authorization": "Basic @@"}', mixed(24)],
  ['> Cookie: @@', `session=${hex(32)}`],
  ['https://example.invalid/a?sv=1&sig=@@', mixed(44)],
  ['https://hooks.slack.com/services/@@', `T0/B0/${mixed(24)}`],
  ...['glrt-', 'dckr_pat_', 'hvs.', 'SG.', 'lin_api_', 'pypi-', 'gsk_', 'whsec_', 'glc_', 'xapp-1-'].map(
    (prefix): [string, string] => ['found @@ here', prefix + mixed(40)],
  ),
  ...['shpat_', 'dapi', 'SK', 'dop_v1_'].map((prefix): [string, string] => ['found @@ here', prefix + hex(32)]),
];

const ORDINARY = [
  'listening on localhost, as postgres, in /var/lib/postgresql',
  'docker run -u 1000:1000 -u node:node --name mongo -p 27017:27017 mongo',
  'date -u +%H:%M; git push -u origin:main',
  '{"token": "IDENT"} {"token": "("} token = "end_of_file"',
  'Unexpected token: StringLiteral',
  'KEYCLOAK_HOST=localhost TOKEN_URL=https://example.invalid/a PASSWORD_MIN_LENGTH=12 PASSWORD_HASHER=argon2id',
  'PRIVATE_KEY=/etc/ssl/a.pem',
  'private_key = "certs/server.key"',
  '/etc/passwd: unchanged',
  '"password": "Enter your password"',
  'password: ********',
  '<a accesskey="n">',
  'use --password PASSWORD, or the --token option',
  `PUBLIC_KEY=${mixed(40)} cacheKey: ${hex(40)} key: Linux-node-${hex(40)} commit ${hex(40)}`,
  `"integrity": "sha512-${BASE64}"`,
  'sortKey = "createdAtDescending" SK_ALLOW_STATIC_GLOBAL_INITIALIZERS',
  `${COLOUR('PASS')} src/token.test.ts`,
];

test.each(SECRETS)('only the secret is masked in %s', (template, secret) => {
  expect(redact(template.replace('@@', secret))).toBe(template.replace('@@', '[redacted]'));
});

test.each(ORDINARY)('ordinary text stays: %s', (text) => expect(redact(text)).toBe(text));

test('colour hides no secret, and stays on the other lines', () => {
  const lines = [COLOUR('ok'), `DB_${COLOUR('PASS')}WORD=hunter2`, `${COLOUR('"secret"')}: ${COLOUR('"hunter2"')}`];
  expect(redact(lines.join('\n'))).toBe(`${COLOUR('ok')}\nDB_PASSWORD=[redacted]\n"secret": "[redacted]"`);
  expect(redact(JSON.stringify(lines[1]))).toBe('"DB_PASSWORD=[redacted]"');
});

test("an environment's secrets are told from its settings", () => {
  const settings = {
    KEYCLOAK_HOST: 'localhost',
    KEYCLOAK_REALM: 'shop-2024',
    POSTGRES_PASSWORD: 'postgres',
    POSTGRES_USER: 'app_test',
    DB_PASSWORD: 'app_test',
    GIT_CONFIG_KEY_0: 'safe.directory',
    GIT_AUTHOR_NAME: 'Some Body',
    TOKENIZERS_PARALLELISM: 'disabled',
    SSH_AUTH_SOCK: '/tmp/ssh-a1/agent.1',
    SSH_KEY: 'id_ed25519',
    GOOGLE_APPLICATION_CREDENTIALS: 'keys/service.json',
    SECRET_NAME: 'shop-db-2',
    TOKEN_URL: 'https://example.invalid/token',
  };
  const secrets = {
    AWS_SECRET_ACCESS_KEY: `/${mixed(39)}`,
    STRIPE_KEY: mixed(24),
    MY_TOKEN: 'of-no-known-shape',
    PGPASSWORD: 'xkqjzvbwpl',
    SMTP_PASS: 'hunter2!x',
    DB_PASSWORD_ACME: 'hunter22',
  };
  expect(secretsIn({ ...settings, ...secrets })).toEqual(Object.values(secrets));
});

test("a job's results keep ordinary text, and lose every secret", async () => {
  const person = newPerson();
  Object.assign(person.env, {
    KEYCLOAK_HOST: 'localhost',
    POSTGRES_PASSWORD: 'postgres',
    SHOP_KEY: digest('shop').toString('hex'),
  });
  const fill = (secret?: string) => SECRETS.map(([template, own]) => template.replace('@@', secret ?? own)).join('\n');
  person.write('ordinary.txt', ORDINARY.join('\n'));
  person.write('secrets.txt', `${fill()}\n${COLOUR('API_KEY')}=hunter2\n`);
  const { job } = await delegateTasks(person, [
    { run: 'cat ordinary.txt' },
    { run: 'cat secrets.txt; echo $SHOP_KEY' },
  ]);
  expect(job.results.tasks.map((task) => task.output)).toEqual([
    ORDINARY.join('\n'),
    `${fill('[redacted]')}\nAPI_KEY=[redacted]\n[redacted]`,
  ]);
});
