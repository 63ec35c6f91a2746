import { describe, expect, it } from 'vitest';
import { FAMILIES } from '../../../src/policy/shell/programs';
import { labelOf, rows } from './support';

const CASES = {
  allowed: `
    git --no-pager -c color.ui=never -c core.pager=cat log -S x
    git diff -C HEAD
    git show HEAD@{10:30} --format=%h:%s
    git branch -vv --sort -committerdate
    git branch --contains HEAD
    git tag -l 'v*'
    git remote -v
    git stash list
    git worktree list
    git reflog -5
    git config --global user.name
    git symbolic-ref --short HEAD
    git log | rg fix | sed -e 's/where/we/g' -e '/w e/d' | tee /dev/null
    git log | sed 's/[^/]*$/we/'
    git log | awk '$1 > 5 || /a|b/ { print ($2 > 1), "a > b" }'
    git log | cut -d ' ' -f 1 | sort -k 2 -h | uniq -c | jq --arg a b .
    echo --help
    node -v
    java -version
    go version
    kubectl version -o json
    .venv/bin/python --version
    python3.12 -m pip --version
    npx tsc --version
    cargo +nightly clippy --version
    docker compose version`,
  read: `
    git show HEAD:src/a.ts
    git blame a
    sed -n "\${a},\${b}p" a
    awk -F: '{ print $1 }' a
    yq a.yaml
    gzip -dc a.gz
    unzip -p a.zip b
    python -m json.tool a.json
    git commit --help
    npm install -h
    gh pr create --help
    cargo help build
    claude --help`,
  search: `
    rg fix
    grep -r fix
    git grep -n fix`,
  list: `
    tar tzf a.tgz
    unzip -l a.zip
    find . -name -delete
    rg --files
    ps aux
    df -h
    systemctl --user status a
    ip -br addr
    tmux capture-pane -p`,
  remote: `
    gh -R a/b pr checks 1
    gh api -X GET search/issues -f q=a
    gh api graphql -f query='query($n: Int) { viewer { login } }'
    curl -fsSL https://example.com
    curl -so /dev/null -w '%{http_code}' example.com
    curl -G -d a=b example.com
    wget -qO- example.com
    http example.com q==a Accept:text/plain
    npm view zod version
    pnpm --filter web why zod
    python -m pip show a
    uv run pip list
    cargo tree
    go env GOPATH
    mvn -q dependency:tree
    ./gradlew :app:dependencies
    dotnet list package
    brew --prefix
    docker compose -f a.yml logs -f web
    kubectl -n a get pods
    terraform -chdir=a state list
    aws --profile a ec2 describe-instances
    gcloud compute instances list`,
  coder: `
    sed -i s/a/b/ a.ts
    sed -Ei.bak s/a/b/ a.ts
    sed -n 's/a/b/gw out' a
    awk '{ print > "out" }' a
    awk -i inplace 1 a
    perl -pi -e s/a/b/ a
    sort -uo b a
    uniq a b
    xxd -r a b
    yq -i .a=1 a.yaml
    find . -delete
    find . -fprint a
    tree -o a
    tar xf a.tar
    gzip a
    git diff --output=a
    curl -sLo a example.com
    wget example.com
    aws s3api get-object --bucket a --key b c
    cargo fmt`,
  tester: `
    npm test -- --help
    npm run test:unit
    pnpm lint
    npx vitest run
    pytest -v
    ctest -V
    uv run python -m pytest
    bundle exec rspec
    go test ./...
    make check
    mvn dependency:tree test`,
  builder: `
    npm ci
    npm audit fix
    npm install --dry-run
    yarn
    pip install a
    go env -w A=b
    make -n
    docker build .`,
  general: `
    git commit -m --help
    git branch new
    git branch -D old
    git tag v1
    git stash
    git config user.name me
    git reflog expire --all
    git fetch
    git -c core.pager=./x log
    sed 's/a/b/e' a
    awk 'BEGIN { system("id") }'
    awk '{ print | "sh" }' a
    rg --pre ./x a
    gh api repos/a/b/issues -f title=a
    gh api graphql -f query='mutation { a }'
    curl -sXPOST example.com
    http example.com a=b
    gcloud compute instances delete list
    docker run image --help
    python3 -c "open('a','w')"
    python a.py --help
    node a.js --version
    yarn dev --help
    kill 1
    ./scripts/test
    bin/test --help
    npm version patch
    claude -p help
    frobnicate --version
    constructor`,
};

describe('programs', () => {
  it.each(rows(CASES))('%s: %s', (line, label) => expect(labelOf(line)).toBe(label));

  it('has one row a name', () => {
    const names = FAMILIES.flatMap((family) => Object.keys(family).flatMap((key) => key.split(' ')));
    expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
  });
});
