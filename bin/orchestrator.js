#!/usr/bin/env node
// CommonJS, because Node starts it sooner, and the hook runs before every tool call.
const [command, ...args] = process.argv.slice(2);
if (command !== 'hook' || !require('../dist/hook.cjs').tryHook(args)) import('../dist/cli.js');
