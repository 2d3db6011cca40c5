/** The most units that one stack holds. */
export const MAX_STACK = 2_147_483_647;
export const MAX_ID_LENGTH = 128;
/** The most unstackable units that one spawn puts on the ground. */
export const MAX_SPAWN_UNITS = 128;
export const MAX_LIST_LENGTH = 1000;
export const MAX_CONTAINER_SLOTS = 2000;
export const MAX_CONTAINERS = 32;
/** Of one unit's data, as JSON in UTF-8. */
export const MAX_DATA_BYTES = 1024;

export const MAX_COMMANDS_PER_REQUEST = 5000;
export const MAX_BODY_MIB = 8;
export const MAX_BODY_BYTES = MAX_BODY_MIB * 1024 * 1024;
/** Of a transfer or a parcel, which are ASCII. It leaves room in a request for the rest of any command that carries one. */
export const MAX_TRANSFER_LENGTH = MAX_BODY_BYTES - 32 * 1024;
/** The most work in a request, and in a tick. A command is one unit, and each stack that it may move is another. */
export const MAX_WORK = 200_000;

// SQLite stores text as UTF-8, where a lone surrogate would come back as another character.
export const isWellFormed = (text: string) => text.isWellFormed();
