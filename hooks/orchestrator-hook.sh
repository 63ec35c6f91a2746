#!/bin/sh
# Usage: orchestrator-hook.sh HOST NODE
# Runs the hook on the Node that installed it or, once that is gone, on the one in PATH.
node=$2
[ -x "$node" ] || node=node
exec "$node" "${0%/*}/../bin/orchestrator.js" hook --host "$1"
