/** What `read` returns, or `fallback` if it throws. For a host's files and output, which may be malformed. */
export function orElse<Value>(read: () => Value, fallback: Value): Value {
  try {
    return read();
  } catch {
    return fallback;
  }
}
