import { expect, test } from 'vitest';
import { enabledPerson } from '../support/person';

test('the history keeps a command without its secrets', async () => {
  const person = await enabledPerson({ level: 'guidance' });
  const summaries = {
    'mysql -uroot -phunter shop': 'mysql -uroot -p[redacted] shop',
    'docker login -u me -p hunter': 'docker login -u me -p [redacted]',
    'sshpass -p hunter ssh host': 'sshpass -p [redacted] ssh host',
    'STRIPE=hunter npm start': 'STRIPE=… npm start',
    'kubectl create secret generic a --from-literal=b=hunter': 'kubectl create secret generic a --from-literal=b=…',
    'gh secret set NAME --body hunter': 'gh secret set NAME --body [redacted]',
    'aws configure set aws_secret_access_key hunter': 'aws configure set aws_secret_access_key …',
    'git clone https://hunter@example.invalid/a': 'git clone https://[redacted]@example.invalid/a',
    "sudo sed -i 's/old/hunter/' .env": 'sudo sed -i … .env',
    'sed -i -e1ihunter --expression=2ahunter .env': 'sed -i … … .env',
    'sed -n 1,20p src/a.ts': 'sed -n 1,20p src/a.ts',
  };
  for (const command of Object.keys(summaries)) await person.bash(command);
  const log = await person.run('log', '--json');
  expect(log).not.toContain('hunter');
  for (const summary of Object.values(summaries)) expect(log).toContain(JSON.stringify(summary));
});
