import { readFile } from 'node:fs/promises';
import { Hono, type MiddlewareHandler } from 'hono';
import { getMimeType } from 'hono/utils/mime';
import { bundlePath } from '../../common/files/package-root';
import { Refusal } from '../../contract/codes';
import type { Viewers } from './routing/viewers';

const LOOPBACK_NAMES = ['127.0.0.1', 'localhost', '[::1]'];

const HEADERS = {
  'Content-Security-Policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join('; '),
  'Cache-Control': 'no-store',
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
  'X-Frame-Options': 'DENY',
};

const FILES = ['index.html', 'main.js', 'main.css', 'icon.svg'];

/** Keeps other websites from reading, calling or framing the API and the dashboard. */
export const ownSiteOnly: MiddlewareHandler = (http, next) => {
  for (const [name, value] of Object.entries(HEADERS)) http.header(name, value);
  const { protocol, hostname, origin } = new URL(http.req.url);
  // Against DNS rebinding: any site can point its name at 127.0.0.1. With TLS, the certificate rules that out.
  if (protocol !== 'https:' && !LOOPBACK_NAMES.includes(hostname))
    throw new Refusal('permission_denied', 'Host: it must be 127.0.0.1 or localhost');
  if ((http.req.header('Origin') ?? origin) !== origin)
    throw new Refusal('permission_denied', 'Origin: other sites may not call this API');
  return next();
};

/** Routes that need no key: the dashboard's static files, and the exchange of a ticket for a viewer's key. */
export function dashboardPage(viewers: Viewers): Hono {
  const page = new Hono();
  for (const name of FILES) {
    const headers = { 'Content-Type': getMimeType(name) ?? '' };
    const path = name === 'index.html' ? '/' : `/dashboard/${name}`;
    page.get(path, async (http) => http.body(await readFile(bundlePath(`dashboard/${name}`), 'utf8'), 200, headers));
  }
  page.post('/dashboard/key', (http) => http.json({ key: viewers.redeem(http.req.header('X-Ticket') ?? '') }));
  return page;
}
