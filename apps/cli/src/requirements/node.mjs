// This folder is plain JavaScript with no dependencies, because `npm start` runs it before anything is installed.

export const OLDEST_NODE = "20.19";

/**
 * Says what is needed if this version of Node is too old.
 * @param {string} version
 */
export function checkNode(version = process.versions.node) {
  if (version.localeCompare(OLDEST_NODE, "en", { numeric: true }) >= 0) return undefined;
  return `Sexton needs Node ${OLDEST_NODE} or newer, and this is ${version}.`;
}
