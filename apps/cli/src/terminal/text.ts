export const grouped = (count: number) => count.toLocaleString("en");

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${grouped(count)} ${count === 1 ? one : many}`;
}
