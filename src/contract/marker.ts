/** The environment variable that marks every process of an attempt. Our own background processes never have it. */
export const MARKER_VARIABLE = 'ORCHESTRATOR_ATTEMPT';
