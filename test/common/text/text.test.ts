import { expect, test } from 'vitest';
import { redact } from '../../../src/common/secrets/redact';
import { oneLine, plainText, truncate } from '../../../src/common/text/plain';

const filler = 'a1B2'.repeat(8);

test.each([
  `sk-orch-${filler}`,
  `ghp_${filler}`,
  `https://me:${filler}@example.invalid/x`,
  `redis://:${filler}@127.0.0.1`,
  `Authorization: Bearer ${filler}`,
  `DB_PASSWORD="${filler} and more"`,
  `{"api_key": "${filler}"}`,
  `x-api-key: ${filler}`,
  `tool --token ${filler}`,
  `curl -u me:${filler}`,
  `-----BEGIN RSA PRIVATE KEY-----\n${filler}\n-----END RSA PRIVATE KEY-----`,
])('a secret is masked in %s', (text) => {
  expect(redact(text)).not.toContain(filler);
});

test.each(['input_tokens: 1000', 'Unexpected token: }', 'task-runner-with-a-long-name', 'http://127.0.0.1:80/a@b'])(
  'ordinary text stays: %s',
  (text) => expect(redact(text)).toBe(text),
);

test.each([
  'api_key = @',
  'api_key = "@"',
  "{'password': '@'}",
  '"password" : "@"',
  "'secret' => '@'",
  "os.environ['API_KEY'] = '@'",
  'password: @',
  'DB_PASS=@ npm start',
  'Server=db;Password=@;',
  'login(token=getToken(password="@"))',
  '> Bash {"command":"export TOKEN=\\"@\\"\\nls"}',
  'git clone https://@@example.invalid/x',
  'mysql -u root -p@ shop',
  'docker login -u me -p @ example.invalid',
  'sshpass -p @ ssh -p 22 host',
  'redis-cli -a @',
  'gh secret set NAME --body @',
  'tool --client-secret @',
])('only the value is masked in %s', (template) => {
  for (const secret of [
    'hunter2',
    'opensesame',
    'S3cr3t!x/y+z'.replace(/[!/]/g, template.includes('@@') ? '' : '$&'),
    filler,
  ])
    expect(redact(template.replace('@', secret))).toBe(template.replace('@', '[redacted]'));
});

test.each([
  ['DB_PASSWORD=@', 'Xk(9s2Lq7vT'],
  ['ADMIN_PASSWORD=@', '$uperS3cret99'],
  ['spring.datasource.password=@', 'Admin.Pass1'],
  ['POSTGRES_PASSWORD: @', 'my_super_secret'],
  ['(see https://x.io/?api_key=@)', 'AbCdEfGhIjKlMnOpQrSt'],
  ['get(https://x.io/?a=1&access_token=@&b=2)', 'Admin.Pass'],
  ['SECRET_KEY=@', 'k(b8x$k2_ss8#u1m0z7'],
  ['SECRET_KEY=@&&ls', '(k&b8x'],
  ['DB_PASSWORD=@', 'Summer[2024]x'],
  ['password=@', '12345'],
  ['  password: @ # old', 'Summer[2024]x'],
  ['password = @', 'Admin.Pass1'],
  ['Server=db;Password=@;', 'Admin.Pass1'],
])('a secret that looks like code is masked in %s: %s', (template, secret) => {
  for (const lines of ['@', 'run(a, {\n@\n})', '"a\\n@\\nb"']) {
    const text = lines.replace('@', template);
    expect(redact(text.split('@').join(secret))).toBe(text.replace('@', '[redacted]'));
  }
});

test.each(['\n', '\r\n', '\\n'])('an encrypted key is masked, whole or cut off, with lines that end in %j', (end) => {
  const lines = ['-----BEGIN RSA PRIVATE KEY-----', 'Proc-Type: 4,ENCRYPTED', 'DEK-Info: AES-128-CBC,0A1B', '', filler];
  expect(redact([...lines, 'ab==', '-----END RSA PRIVATE KEY-----', 'Done.'].join(end))).toBe(`[redacted]${end}Done.`);
  expect(redact([...lines, 'That is all'].join(end))).toBe(`[redacted]${end}That is all`);
});

test.each([
  'token=await getToken()',
  'const token = await getToken();',
  'apiKey: process.env.API_KEY',
  'API_KEY=process.env.API_KEY',
  'api_key = os.environ["API_KEY"]',
  'password = request.form.get("password")',
  'connect(user=user, password=password)',
  'self.secret = value',
  'token = next_token',
  '{ token: oauth2Client.accessToken, secret: given }',
  'function login(password: string, token: Token): void',
  'if (token === "end" || token == other) tokens.map(token => token.kind)',
  "type={hidden ? 'password' : 'text'}",
  'print("token: " + token + ".")',
  'TOKEN="$GITHUB_TOKEN" PASSWORD=$(pass show db) secret: {{ vault.db }}',
  'password = ""',
  'pk_customer_order_line_items PK_Customer npm_package_config_port_number',
  'It uses Bearer authentication.',
  "text.startsWith('-----BEGIN PRIVATE KEY-----') && text.endsWith('-----END PRIVATE KEY-----')",
  'mkdir -p a && docker run -p 80:80 mysql && mysql -p shop',
  'ssh://git@example.invalid/x',
  'pass: 12, fail: 0',
  'API_KEY=os.getenv("API_KEY") TOKEN=$GITHUB_TOKEN',
  '    password=args.password,',
  'token = base64.decode(raw)',
  'password: Optional[str]',
  'https://x.io/?token={token}',
])('code stays: %s', (text) => expect(redact(text)).toBe(text));

test('a known secret is masked whatever its shape', () => {
  expect(redact('it is hunter2hunter2', ['hunter2hunter2'])).toBe('it is [redacted]');
});

test("others' text cannot drive the terminal", () => {
  expect(plainText('\u001b[31mred\u001b[0m\r\u001b]0;title\u0007\u009b\u202e\n\tx')).toBe('red]0;title\n\tx');
  expect(oneLine('a\n\n b', 10)).toBe('a b');
  expect(truncate('a😀😀', 3)).toBe('a…');
});
