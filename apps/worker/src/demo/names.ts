const words = (list: string) => list.trim().split(/\s+/);

// The lengths, 47 and 43, share no factor, so stepping through both at once meets every pair before any repeats.
const FIRST = words(`
  Iron Ash Moss Grim Lazy Swift Rune Bog Frost Lucky Rusty Pale Wild Ember Salty Dusk Tiny Mad Oak Storm Sly Old Neon
  Quiet Copper Void Sleepy Lost Brave Thorn Misty Coal Jolly Hex Amber Feral Noble Soggy Zero Crypt Gilded Stray Flint
  Humble Night Spare Wicked
`);
const SECOND = words(`
  Wren Badger Mage Pike Knight Otter Miner Fox Monk Raven Archer Toad Baron Moth Smith Lynx Druid Crab Rogue Heron
  Squire Newt Witch Boar Bard Finch Ranger Eel Duke Hare Pilgrim Wolf Cook Owl Nomad Stoat Jester Yak Hermit Crow
  Angler Imp Reaper
`);
const PAIRS = FIRST.length * SECOND.length;

/** A made-up name, unique to the number and independent of the seed, so that a restart renames nobody. */
export function demoName(number: number): string {
  const first = FIRST[(number * 11) % FIRST.length];
  const second = SECOND[(number * 17) % SECOND.length];
  const lap = Math.floor(number / PAIRS) || "";
  const styles = [
    `${first} ${second}${lap}`,
    `${first}${second}${lap}`,
    `${first}_${second}${lap}`.toLowerCase(),
    `${first}${second}${lap}${10 + ((number * 37) % 90)}`,
    `${first} ${second}${lap}`,
    `x${first}${second}${lap}x`,
    `Sir ${first}${second?.toLowerCase()}${lap}`,
  ];
  return styles[number % styles.length] ?? `${first} ${second}`;
}
