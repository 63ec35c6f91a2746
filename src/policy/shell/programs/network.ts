import { API_FIELDS, CURL_DATA, CURL_OUTPUT, judgeCurl, judgeForgeApi, judgeHttpie, judgeWget } from '../judges/http';
import type { Table } from '../model/program';
import { blocked, CHANGES_REMOTE, CHANGES_REPOSITORY, QUERIES, READS, RUNS_PROGRAM, WRITES } from '../model/verdicts';
import { queriesIf, queriesWith } from './rows';

const CONNECTS = blocked('works on another machine or a database');

/** HTTP clients, GitHub and GitLab, DNS tools, remote shells and database clients. */
export const NETWORK: Table = {
  curl: {
    does: QUERIES,
    valued: `${CURL_DATA} ${CURL_OUTPUT} -X --request -H --header -A --user-agent -u --user -w --write-out -m --max-time -e -b --cookie -x -r -F -T -K -E -C`,
    when: {
      '-O --remote-name --remote-name-all --libcurl': WRITES,
      '-F --form --form-string -T --upload-file -K --config -Q --quote': CHANGES_REMOTE,
    },
    judge: judgeCurl,
  },
  wget: {
    does: WRITES,
    valued: '-O --output-document -o --output-file -a --append-output --method --header -U -T -t -P',
    when: {
      '--post-data --post-file --body-data --body-file': CHANGES_REMOTE,
      '--save-cookies --warc-file -b --background': WRITES,
      '--use-askpass': RUNS_PROGRAM,
    },
    judge: judgeWget,
  },
  'http https xh xhs': {
    does: QUERIES,
    valued: '-a --auth -A --auth-type -p --print --timeout --pretty --verify',
    when: { '-d --download -o --output --session': WRITES },
    judge: judgeHttpie,
  },
  'gh glab': {
    does: CHANGES_REMOTE,
    valued: '-R --repo',
    sub: {
      api: {
        does: QUERIES,
        valued: `${API_FIELDS} -X --method -H --header -q --jq -t --template --hostname --cache -p`,
        judge: judgeForgeApi,
      },
      'pr mr issue': {
        does: CHANGES_REMOTE,
        sub: { 'view list ls diff checks status approvers': QUERIES, 'checkout co': CHANGES_REPOSITORY },
      },
      'run workflow ci pipeline job': queriesWith('view list ls watch status get trace', CHANGES_REMOTE),
      'release gist label cache secret variable ruleset org codespace ssh-key gpg-key snippet milestone attestation':
        queriesWith('view list ls get check search verify logs', CHANGES_REMOTE),
      repo: {
        does: CHANGES_REMOTE,
        sub: {
          'view list ls search': QUERIES,
          'deploy-key autolink gitignore license': queriesWith('list ls view', CHANGES_REMOTE),
          'set-default': queriesIf('-v --view', CHANGES_REPOSITORY),
        },
      },
      browse: queriesIf('-n --no-browser', RUNS_PROGRAM),
      project: queriesWith('view list item-list field-list', CHANGES_REMOTE),
      'auth config alias extension ext': queriesWith('status token get list ls search', CHANGES_REMOTE),
      'search status': QUERIES,
    },
  },
  'dig nslookup host drill doggo whois ping ping6 traceroute tracepath mtr pg_isready': QUERIES,
  'nc ncat netcat': { does: CONNECTS, when: { '-e -c --exec --sh-exec -l -o': CONNECTS, '-z': QUERIES } },
  openssl: {
    does: WRITES,
    unbundled: true,
    sub: {
      'x509 s_client verify dgst sha256 sha512 sha1 md5 crl ciphers asn1parse base64 list rand req rsa ec pkey pkcs12':
        {
          does: READS,
          when: { '-out -sess_out -keyout -new -newkey -x509 -CAcreateserial -keylogfile -msgfile -writerand': WRITES },
        },
    },
  },
  'ssh scp sftp ftp telnet mosh socat rclone': { does: CONNECTS, stops: true },
  'psql mysql mariadb sqlite3 duckdb mongosh mongo redis-cli pg_dump pg_restore mysqldump createdb dropdb': CONNECTS,
};
