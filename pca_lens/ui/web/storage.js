// Returns the result of `access`, or null if storage is disabled or full. The dashboard then works without it.
function tryStorage(access) {
  try {
    return access();
  } catch {
    return null;
  }
}
