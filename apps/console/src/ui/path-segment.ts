// Browsers fold `.` and `..` out of a path, even percent-encoded. So those ids gain a `~`, as do any that could be
// taken for one that has.
export const toSegment = (id: string) => id.replace(/^~*\.\.?$/, "~$&");
export const fromSegment = (segment: string) => segment.replace(/^~(~*\.\.?)$/, "$1");
