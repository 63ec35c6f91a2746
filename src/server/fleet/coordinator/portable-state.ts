import type { RepositoryState } from '../../../jobs/workspace/git/repository-state';
import type { CheckoutState } from '../../../jobs/workspace/store/read-checkout';

/** The git settings that shape git's answers. The others may be secret, or name programs and files of this machine. */
const PORTABLE =
  /^(?:core\.(?:autocrlf|eol|safecrlf|filemode|symlinks|ignorecase|quotepath|abbrev|sparsecheckout.*)$|user\.(?:name|email)$|(?:branch|remote|submodule|status)\.|(?:diff|log)\.(?!external|orderfile)[^.]+$|filter\.(?!lfs\.).*\.(?:clean|smudge|process)$)/;

/** What a remote worker may know of a checkout. */
export function portableState({ repositories }: CheckoutState): CheckoutState {
  const portable = (state: RepositoryState): RepositoryState => ({
    ...state,
    config: state.config.filter(([key]) => PORTABLE.test(key)),
  });
  return {
    ignored: [],
    repositories: repositories.filter(({ objectFormat }) => objectFormat === 'sha1').map(portable),
  };
}

/** The commits at which the history of a shallow clone, or of a shallow submodule, ends: one to a line. */
export function shallowCommitsOf({ repositories }: CheckoutState): string {
  return repositories.map(({ files }) => atob(files.shallow ?? '')).join('');
}
