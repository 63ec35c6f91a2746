export const KEY_PREFIX = 'sk-orch-';
export const KEY_SHAPE = /^sk-orch-[\x21-\x7e]{24,500}$/;
export const KEY_ERROR = `expected a key that starts with ${KEY_PREFIX} and has at least 32 characters`;

export const URL_ERROR = 'expected an http or https URL without a password';

/** Whether a text can be the API's address: an http or https URL with no user name or password. */
export function isApiUrl(text: string): boolean {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return (url?.protocol === 'http:' || url?.protocol === 'https:') && !url.username && !url.password;
}

export const API_PREFIX = '/api/v1';

export const MAX_BODY_BYTES = 1024 * 1024;
