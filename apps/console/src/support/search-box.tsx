/** The search box in the sidebar. */
export function SearchBox() {
  return null;
}
