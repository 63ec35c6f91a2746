import { describe, expect, test } from 'vitest';
import { enabledPerson, newPerson } from '../../support/person';
import { rows } from './support';

/** Checks each line against its class or its reason, as the built `explain` gives them. */
async function expectExplained(groups: Record<string, string>) {
  const person = newPerson();
  const cases = rows(groups);
  const input = cases.map(([command]) => JSON.stringify(person.payload('Bash', { command }))).join('\n');
  const { stdout } = await person.cli(['explain', '--jsonl'], { input });
  const answers = stdout.split('\n').map((line) => JSON.parse(line));
  const wrong = cases.flatMap(([command, expected], index) => {
    const { class: callClass, reason } = answers[index];
    return callClass === expected || reason.endsWith(` ${expected}`) ? [] : [`${command} -> ${callClass}: ${reason}`];
  });
  expect(wrong).toEqual([]);
}

const WRAPPERS = `
  rtk
  rtk -v proxy
  rtk err
  rtk summary
  rtk run
  arch -arm64
  arch -arch x86_64
  jobs -x
  mise exec --
  mise x node@20 python@3.12 --
  asdf exec
  pyenv exec
  nvm exec 20
  fnm exec --using 20
  volta run --node 20
  rustup run nightly
  direnv exec .
  devbox run
  dotenv -e .env.test --
  dotenv run
  npx dotenv-cli --
  dotenvx run -f .env --
  env-cmd -f .env
  doppler run -p web --
  op run --env-file=.env --
  aws-vault exec dev --
  nix develop .#ci -c
  nix shell nixpkgs#git --command
  flock -w 5 /tmp/lock
  chrt -f 10
  xvfb-run -a
  proxychains4 -q
  stack exec --
  composer exec
  pixi run -e dev`
  .trim()
  .split(/\n\s*/);

describe('wrappers', () => {
  const behindEach = (command: string) => WRAPPERS.map((wrapper) => `${wrapper} ${command}`).join('\n');

  test('a command has its own class behind each', () =>
    expectExplained({
      allowed: `${behindEach('git status -s')}\n${behindEach('orchestrator status')}`,
      'reads a file': behindEach('cat a.txt'),
      'runs tests': behindEach('npm test'),
    }));

  test("shell code in an option is judged, and so are rtk's own subcommands", () =>
    expectExplained({
      allowed: `
        arch
        rtk --version
        git log | rtk grep fix
        nix-shell -p git --run 'git status'
        corepack pnpm --version`,
      'single-lookup': `
        rtk read -l aggressive a.ts
        rtk grep fix
        rtk ls
        rtk json a.json
        rtk gain --history
        rtk env -f AWS
        man -P cat ls`,
      'deletes files': `
        rtk run -c 'ls; rm a'
        rtk proxy 'rm a'
        flock /tmp/lock -c 'rm a'
        mise exec node@20 -c 'rm a'
        man -P 'rm a' ls`,
      'runs tests': `
        rtk test cargo test
        corepack pnpm@9 test`,
      blocked: `
        rtk
        rtk lint
        rtk init -g
        rtk gain --reset
        rtk frobnicate
        rtk env A=1 npm test
        mise exec node@20
        sudo -e ls`,
    }));

  test("the hook passes a wrapped delegation, and still asks about the person's choices", async () => {
    const person = await enabledPerson();
    expect((await person.bash('rtk orchestrator delegate "fix the tests"')).decision).toBeUndefined();
    expect((await person.bash('rtk orchestrator disable')).decision).toBe('ask');
    expect((await person.bash('arch -arm64 npm test')).decision).toBe('deny');
  });
});

test('a harmless program is blocked when it runs a command or changes something', () =>
  expectExplained({
    blocked: `
      mapfile -C ./x -c 1 a
      compgen -C ./x a
      hash -p ./x ls
      dc -e '!rm a'
      less '+!rm a' b
      bat --pager ./x a
      ag --pager ./x a
      tar tf a.tar --info-script ./x
      git ls-remote --upload-pack ./x .
      go list -toolexec ./x
      rpm -qa --pipe ./x
      tmux ls \\; kill-server
      date 010112002030
      hostname -F name.txt
      history -c
      journalctl --sync
      journalctl --update-catalog
      sysctl -f x.conf
      dmesg -n 1
      dmesg --console-off
      ifconfig eth0 -promisc
      ifconfig eth0 down
      ip l s eth0 up
      ip route add default via 10.0.0.1
      ip -batch route
      arp -d -a
      route -f
      mount -L data
      iptables -L -Z
      nvidia-smi -rgc
      sensors -s
      blkid -g
      screen -ls -wipe
      file -C -m magic
      gawk -o '{ print }' a
      jaq -i . a.json
      pydoc -w os
      tldr --update
      apt-cache gencaches
      docker buildx history rm a
      docker buildx inspect --bootstrap
      lerna version
      git apply a.patch
      git apply --stat --apply a.patch
      uv export -o requirements.txt
      uv lock
      brew bundle
      brew services start a
      az aks get-credentials -n a -g b
      az rest --method put --url a
      openssl req -new -x509
      pandoc a.md -o a.pdf`,
  }));

test("an option's value or a name is not the verb", () =>
  expectExplained({
    blocked: `
      az keyvault set-policy --secret-permissions get list
      az vm deallocate --ids list
      az webapp log config --level info
      az acr build list
      gcloud compute instances reset list
      gcloud pubsub topics seek --snapshot list
      gcloud logging logs delete a
      aws lambda invoke --function-name help
      aws ec2 --instance-ids list terminate-instances
      heroku run ls
      railway run cat a
      fly ssh console -C ls
      wrangler secret put list
      npm --access view publish
      kubectl --username get delete pod a
      helm --repository-cache list uninstall a
      docker --tlscert ps rm a
      gh issue --title list create
      apt-get -t list install a
      pm2 --name list start a.js
      systemctl --job-mode status restart a`,
    'single-lookup': `
      kubectl -v 6 get pods
      kubectl --insecure-skip-tls-verify get pods
      helm --kube-apiserver https://example.invalid list
      npm --json view install
      git --no-pager grep commit
      gcloud --quiet --project a compute instances describe deploy
      aws --no-cli-pager --cli-read-timeout 5 s3 ls`,
  }));

test('forms that only read are lookups', () =>
  expectExplained({
    'single-lookup': `
      git apply --check x
      git apply --stat x
      uv export --format requirements-txt
      uv lock --check
      uv pip compile requirements.in
      poetry export
      ip route
      ip -4 route get 10.0.0.1
      ip -n blue neighbour show
      route -n get default
      arp -a host
      ifconfig -a
      ifconfig en0
      journalctl -u a -f
      dmesg -T -lerr,warn
      nvidia-smi --query-gpu=name --format=csv
      ssh-keygen -lf a.pub
      brew bundle check
      brew missing
      brew tap-info a/b
      brew --caskroom
      az account get-access-token
      az group exists -n a
      az graph query -q a
      az backup vault list
      az vm run-command list
      az config get core
      az rest --url a
      gcloud run services list
      gcloud beta deploy releases list
      aws s3 cp s3://a/b -
      doctl compute load-balancer list
      heroku config:get A
      fly logs
      vault kv get secret/a
      docker buildx imagetools inspect a
      gh repo deploy-key list
      mise tasks
      mise ls
      pyenv install --list
      tox -l`,
    allowed: `
      date -u +%H:%M
      date -j 010112002030 +%s
      git format-patch -1 --stdout`,
  }));

test("a task runner's reason is that of its task", () =>
  expectExplained({
    'runs tests': `
      mise run test
      mise r test:unit
      mise test
      mise tasks run test
      pixi run test
      pdm run test
      hatch run dev:test
      pipenv run test
      devbox run test
      npx test
      poe test
      yarn workspace web test
      yarn workspaces foreach -A run test
      nx run-many -t test
      node --run test
      cargo make test
      composer run-script test
      php artisan test
      python manage.py test
      just -f ci.just test
      make A=1 B=2 test`,
    'runs a linter or a checker': `
      mise run lint
      hatch run types:check
      tox -e lint
      npm run lint src/test.ts`,
    'runs a formatter': `
      pdm run fmt
      hatch fmt`,
    'runs a build': `
      mise run build
      poetry build`,
    'runs a task of the project': `
      mise run deploy
      composer run serve
      pixi run clear
      npm run latest`,
    'installs or changes packages': `
      mise install
      mise use node@20
      composer require a/b
      poetry add pytest`,
  }));
